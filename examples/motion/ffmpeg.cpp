#include "ffmpeg.hpp"

#include "../common/messages.hpp"

#include <cstring>
#include <mutex>
#include <utility>

namespace motion {
namespace {

std::mutex complaint_lock; // codecs have threads of their own
std::string complaint;

void keep(void * /*source*/, int level, const char *format, va_list values) {
  if ((level & 0xff) > AV_LOG_ERROR)
    return;
  char text[256];
  std::vsnprintf(text, sizeof text, format, values);
  const std::scoped_lock lock(complaint_lock);
  complaint.assign(text, std::strcspn(text, "\n"));
}

} // namespace

void release::operator()(AVCodecContext *codec) const { avcodec_free_context(&codec); }
void release::operator()(AVFrame *frame) const { av_frame_free(&frame); }
void release::operator()(AVPacket *packet) const { av_packet_free(&packet); }
void release::operator()(SwsContext *converter) const { sws_freeContext(converter); }
void release::operator()(AVFormatContext *file) const {
  if (file->iformat != nullptr)
    avformat_close_input(&file);
  else
    avformat_free_context(file);
}

void keep_complaints() { av_log_set_callback(keep); }

std::string take_complaint() {
  const std::scoped_lock lock(complaint_lock);
  return std::exchange(complaint, {});
}

std::string cause_of(int status) {
  char text[AV_ERROR_MAX_STRING_SIZE];
  av_strerror(status, text, sizeof text);
  const std::string detail = take_complaint();
  return detail.empty() ? text : text + (" (" + detail + ")");
}

owned<AVFrame> make_frame(frame_size size, AVPixelFormat format) {
  owned<AVFrame> frame(av_frame_alloc());
  if (frame == nullptr)
    app::fail("out of memory");
  frame->width = static_cast<int>(size.width);
  frame->height = static_cast<int>(size.height);
  frame->format = format;
  if (av_frame_get_buffer(frame.get(), 0) < 0)
    app::fail("out of memory");
  return frame;
}

const AVPixelFormat *formats_of(const AVCodec &encoder) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
  const void *formats = nullptr;
  avcodec_get_supported_config(nullptr, &encoder, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, nullptr);
  return static_cast<const AVPixelFormat *>(formats);
#else
  return encoder.pix_fmts;
#endif
}

void copy_rotation(const AVStream &from, AVStream &to) {
  constexpr AVPacketSideDataType kind = AV_PKT_DATA_DISPLAYMATRIX;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
  const AVPacketSideData *given =
      av_packet_side_data_get(from.codecpar->coded_side_data, from.codecpar->nb_coded_side_data, kind);
  if (given == nullptr)
    return;
  if (AVPacketSideData *made = av_packet_side_data_new(&to.codecpar->coded_side_data, &to.codecpar->nb_coded_side_data,
                                                       kind, given->size, 0))
    std::memcpy(made->data, given->data, given->size);
#else
  std::size_t size = 0;
  if (const std::uint8_t *given = av_stream_get_side_data(&from, kind, &size))
    if (std::uint8_t *made = av_stream_new_side_data(&to, kind, size))
      std::memcpy(made, given, size);
#endif
}

} // namespace motion
