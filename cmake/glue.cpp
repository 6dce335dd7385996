#include <targetry/glue/implementation.hpp>
