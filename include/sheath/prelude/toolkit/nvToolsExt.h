// Stands for the header of NVTX's marks and ranges, which is not among those that Sheath installs.
#pragma once

using nvtxRangeId_t = unsigned long;

extern "C" {
void nvtxMarkA(const char *text);
int nvtxRangePushA(const char *text);
int nvtxRangePop();
nvtxRangeId_t nvtxRangeStartA(const char *text);
void nvtxRangeEnd(nvtxRangeId_t range);
}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
