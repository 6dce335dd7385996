#pragma once

// Marks the glue's public functions, which are inline unless the glue is compiled once.
#ifdef TARGETRY_SEPARATE_GLUE
#define TARGETRY_GLUE
#else
#define TARGETRY_GLUE inline
#endif
