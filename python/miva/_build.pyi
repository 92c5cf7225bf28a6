# Written by the build.
VERSION: str
TORCH: str  # the major and minor version that the C++ was compiled against
