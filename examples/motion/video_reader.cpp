#include "ffmpeg.hpp"

#include "../common/messages.hpp"

#include <unistd.h>

namespace motion {
namespace {

constexpr int shortest_side = 3, longest_side = 16384;

} // namespace

video_reader::video_reader(const std::string &path)
    : path_(path), packet_(av_packet_alloc()), decoded_(av_frame_alloc()) {
  keep_complaints();
  if (access(path.c_str(), R_OK) != 0)
    app::fail_with_errno(path + ": cannot be read");
  // The name is a file's, whatever is in it, and nothing in the file may lead to a network.
  AVDictionary *options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  av_dict_set(&options, "pattern_type", "none", 0);
  AVFormatContext *opened = nullptr;
  check(avformat_open_input(&opened, ("file:" + path).c_str(), nullptr, &options), "cannot be read as a video");
  av_dict_free(&options);
  file_.reset(opened);
  check(avformat_find_stream_info(opened, nullptr), "cannot be read as a video");
  open_decoder();

  if (!decode())
    app::fail(path + ": has no frame that can be decoded");
  const int width = decoded_->width, height = decoded_->height;
  if (std::min(width, height) < shortest_side || std::max(width, height) > longest_side)
    app::fail(path + ": has frames of " + app::size_text(width, height) + ", but a side must be from 3 to 16384");
  size_ = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  converted_ = make_frame(size_, AV_PIX_FMT_RGB24);
  origin_ = decoded_->best_effort_timestamp;
}

void video_reader::check(int status, const char *problem) const {
  if (status < 0)
    app::fail(path_ + ": " + problem + (frames_ > 0 ? " after frame " + std::to_string(frames_) : "") + ": " +
              cause_of(status));
}

void video_reader::open_decoder() {
  const AVCodec *codec = nullptr;
  const int index = av_find_best_stream(file_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
  check(index, "has no video that can be decoded");
  stream_ = file_->streams[index];
  decoder_.reset(avcodec_alloc_context3(codec));
  check(avcodec_parameters_to_context(decoder_.get(), stream_->codecpar), "cannot be decoded");
  decoder_->pkt_timebase = stream_->time_base;
  decoder_->thread_count = 0; // one for each core
  check(avcodec_open2(decoder_.get(), codec, nullptr), "cannot be decoded");
  if (const AVRational rate = av_guess_frame_rate(file_.get(), stream_, nullptr); rate.num > 0 && rate.den > 0)
    stream_->r_frame_rate = rate;
  else
    stream_->r_frame_rate = {25, 1};
}

void video_reader::feed_decoder() {
  int status = 0;
  do {
    av_packet_unref(packet_.get());
    status = av_read_frame(file_.get(), packet_.get());
  } while (status >= 0 && packet_->stream_index != stream_->index);
  const bool is_over = status == AVERROR_EOF;
  if (is_over) { // a reader that meets the end too soon only says so
    const std::string complaint = take_complaint();
    if (complaint.find("prematurely") != std::string::npos || complaint.find("partial file") != std::string::npos)
      app::fail(path_ + ": is truncated after frame " + std::to_string(frames_) + " (" + complaint + ")");
  } else {
    check((packet_->flags & AV_PKT_FLAG_CORRUPT) != 0 ? AVERROR_INVALIDDATA : status, "is truncated or damaged");
  }
  status = avcodec_send_packet(decoder_.get(), is_over ? nullptr : packet_.get());
  if (converted_ != nullptr || status != AVERROR_INVALIDDATA) // a recording may begin before its first key frame
    check(status, "is truncated or damaged");
}

bool video_reader::decode() {
  for (;;) {
    const int status = avcodec_receive_frame(decoder_.get(), decoded_.get());
    if (status == 0 || status == AVERROR_EOF)
      return status == 0;
    if (status == AVERROR(EAGAIN))
      feed_decoder();
    else if (converted_ != nullptr || status != AVERROR_INVALIDDATA)
      check(status, "is truncated or damaged");
  }
}

bool video_reader::read(rgb *frame) {
  if (frames_ > 0 && !decode())
    return false;
  const int width = converted_->width, height = converted_->height;
  converter_.reset(sws_getCachedContext(converter_.release(), decoded_->width, decoded_->height,
                                        static_cast<AVPixelFormat>(decoded_->format), width, height, AV_PIX_FMT_RGB24,
                                        SWS_BICUBIC, nullptr, nullptr, nullptr));
  check(converter_ == nullptr ? AVERROR(ENOSYS) : 0, "has pixels that cannot be converted");
  const int *weights = sws_getCoefficients(decoded_->colorspace);
  if (decoded_->color_range != AVCOL_RANGE_UNSPECIFIED || decoded_->colorspace != AVCOL_SPC_UNSPECIFIED)
    sws_setColorspaceDetails(converter_.get(), weights, decoded_->color_range == AVCOL_RANGE_JPEG ? 1 : 0, weights, 1,
                             0, 1 << 16, 1 << 16);
  // The converter may write past a row's end, so it has a frame of its own.
  check(sws_scale(converter_.get(), decoded_->data, decoded_->linesize, 0, decoded_->height, converted_->data,
                  converted_->linesize),
        "has pixels that cannot be converted");
  av_image_copy_plane(reinterpret_cast<std::uint8_t *>(frame), static_cast<int>(size_.pitch() * sizeof(rgb)),
                      converted_->data[0], converted_->linesize[0], width * static_cast<int>(sizeof(rgb)), height);

  const std::int64_t stamp = decoded_->best_effort_timestamp;
  ++time_;
  if (stamp != AV_NOPTS_VALUE && origin_ != AV_NOPTS_VALUE)
    time_ = std::max(time_,
                     av_rescale_q(av_sat_sub64(stamp, origin_), stream_->time_base, av_inv_q(stream_->r_frame_rate)));
  ++frames_;
  return true;
}

} // namespace motion
