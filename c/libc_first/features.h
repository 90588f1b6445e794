/* Every header of glibc and musl includes <features.h>, and would get the user's file of that name
 * from an include folder. This one stands before it, and leads to the C library's own by way of a
 * folder that only the library has. */
#if __has_include(<netinet/../features.h>)
#include <netinet/../features.h>
#else
#pragma GCC system_header
#include_next <features.h>
#endif
