#pragma once

#include "text/url.hpp"

namespace waymark {

// Removes the parameters of schemas/url-parameters.json from the query and the route, and resolves the path's
// dot segments, which cutting a ;parameter may uncover.
void cut_parameters(Url& url);

}  // namespace waymark
