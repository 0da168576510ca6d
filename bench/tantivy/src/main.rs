//! Tantivy's side of `waymark-lab speed`.
//!
//!     tantivy-driver index PAGES FOLDER
//!     tantivy-driver search FOLDER
//!
//! All input and output is in frames: a 32-bit length in the machine's byte order, then that many
//! bytes. PAGES has three for each page: URL, title and text. `search` answers each frame of
//! queries, one a line, with a frame of "nanoseconds hits" lines.

use std::error::Error;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::time::Instant;

use tantivy::collector::TopDocs;
use tantivy::indexer::NoMergePolicy;
use tantivy::query::QueryParser;
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{
    AsciiFoldingFilter, Language, LowerCaser, RemoveLongFilter, SimpleTokenizer, Stemmer,
    TextAnalyzer,
};
use tantivy::{Index, IndexWriter, TantivyDocument};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FIELD: &str = "words";
const ANALYZER: &str = "english";
const WRITER_BYTES: usize = 2_000_000_000;
// These two are as in lab/speed/engine.hpp.
const TOP: usize = 10;
const TITLE_WEIGHT: usize = 2;

/// The built-in `en_stem`, with accent folding.
fn register_analyzer(index: &Index) {
    let analyzer = TextAnalyzer::builder(SimpleTokenizer::default())
        .filter(RemoveLongFilter::limit(40))
        .filter(LowerCaser)
        .filter(AsciiFoldingFilter)
        .filter(Stemmer::new(Language::English))
        .build();
    index.tokenizers().register(ANALYZER, analyzer);
}

fn read_frame(input: &mut impl BufRead) -> Result<Option<String>> {
    if input.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut length = [0; 4];
    input.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_ne_bytes(length) as usize];
    input.read_exact(&mut bytes)?;
    Ok(Some(String::from_utf8(bytes)?))
}

/// Everything goes in one field, and the title is boosted by repeating it. Tantivy prunes by block
/// maxima only where every clause is a bare term, and a second field makes `+a +b` a conjunction
/// of unions.
fn index(pages: &str, folder: &str) -> Result<()> {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer(ANALYZER)
        .set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let mut schema = Schema::builder();
    let field = schema.add_text_field(FIELD, TextOptions::default().set_indexing_options(indexing));
    let index = Index::create_in_dir(folder, schema.build())?;
    register_analyzer(&index);
    let mut writer: IndexWriter = index.writer_with_num_threads(1, WRITER_BYTES)?;
    writer.set_merge_policy(Box::new(NoMergePolicy));

    let mut input = BufReader::with_capacity(1 << 20, File::open(pages)?);
    while let Some(url) = read_frame(&mut input)? {
        let title = read_frame(&mut input)?.ok_or("a page has no title")?;
        let text = read_frame(&mut input)?.ok_or("a page has no text")?;
        let mut page = TantivyDocument::new();
        for _ in 0..TITLE_WEIGHT {
            page.add_text(field, &title);
        }
        page.add_text(field, &text);
        page.add_text(field, url.split_once("://").map_or(&*url, |(_, rest)| rest));
        writer.add_document(page)?;
    }
    writer.commit()?;

    let segments = index.searchable_segment_ids()?;
    if segments.len() > 1 {
        writer.merge(&segments).wait()?;
        writer.garbage_collect_files().wait()?;
    }
    Ok(writer.wait_merging_threads()?)
}

fn search(folder: &str) -> Result<()> {
    let index = Index::open_in_dir(folder)?;
    register_analyzer(&index);
    let parser = QueryParser::for_index(&index, vec![index.schema().get_field(FIELD)?]);
    let searcher = index.reader()?.searcher();
    let best = TopDocs::with_limit(TOP).order_by_score();

    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    while let Some(queries) = read_frame(&mut input)? {
        let mut reply = String::new();
        for query in queries.lines() {
            let start = Instant::now();
            let hits = searcher.search(&*parser.parse_query(query)?, &best)?.len();
            let nanoseconds = start.elapsed().as_nanos();
            writeln!(reply, "{nanoseconds} {hits}")?;
        }
        output.write_all(&u32::try_from(reply.len())?.to_ne_bytes())?;
        output.write_all(reply.as_bytes())?;
        output.flush()?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["index", pages, folder] => index(pages, folder),
        ["search", folder] => search(folder),
        _ => Err("usage: tantivy-driver (index PAGES FOLDER | search FOLDER)".into()),
    }
}
