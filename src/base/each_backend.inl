// Compiles WT_KERNEL_FILE once for each backend of the lane layer; see lanes.h.
#include "base/lanes.h"

#define WT_LANED(name) name##_narrow
#define WT_KERNEL static inline
#include WT_KERNEL_FILE
#undef WT_LANED
#undef WT_KERNEL

#ifdef WT_HAS_WIDE
#define WT_LANED(name) name##_wide
#define WT_KERNEL WT_TARGET_WIDE static inline
#include WT_KERNEL_FILE // NOLINT(readability-duplicate-include)
#undef WT_LANED
#undef WT_KERNEL
#endif

#undef WT_KERNEL_FILE
