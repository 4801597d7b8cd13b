// FFmpeg's headers, and what differs between its versions 5 to 9.
#pragma once

#include "video.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

namespace motion {

/// From here on FFmpeg prints nothing, and its latest complaint is kept.
void keep_complaints();

/// That complaint, once; empty if there is none.
std::string take_complaint();

/// The text of a status, and the complaint that goes with it.
std::string cause_of(int status);

/// A frame with room for its pixels.
owned<AVFrame> make_frame(frame_size size, AVPixelFormat format);

/// Ends in `AV_PIX_FMT_NONE`. Null if the encoder takes any.
const AVPixelFormat *formats_of(const AVCodec &encoder);

/// A film from a phone is turned by its player.
void copy_rotation(const AVStream &from, AVStream &to);

} // namespace motion
