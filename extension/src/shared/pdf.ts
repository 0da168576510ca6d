/** In base64, the file has to fit one message between the parts of the extension. */
export const MAX_PDF_BYTES = 32 << 20;

export function base64Of(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.onerror = () => reject(reader.error);
    // Without its type, which might hold a comma.
    reader.readAsDataURL(file.slice());
  });
}
