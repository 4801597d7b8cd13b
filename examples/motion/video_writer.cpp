#include "ffmpeg.hpp"

#include "../common/messages.hpp"

#include <string_view>

namespace motion {
namespace {

/// Bits for each pixel of a lossy codec. Thin red lines need many.
constexpr double lossy_rate = 1;

struct preference {
  std::string_view format;
  AVCodecID codec;
};

/// Where the format allows, a codec that keeps every byte and is quick.
constexpr preference lossless[] = {
    {"avi", AV_CODEC_ID_UTVIDEO}, {"matroska", AV_CODEC_ID_UTVIDEO}, {"nut", AV_CODEC_ID_UTVIDEO}};

AVPixelFormat format_for(const AVCodec &codec, const std::string &path) {
  if (const AVPixelFormat *formats = formats_of(codec)) {
    const bool is_lossy = (avcodec_descriptor_get(codec.id)->props & AV_CODEC_PROP_LOSSLESS) == 0 ||
                          codec.id == AV_CODEC_ID_H264 || codec.id == AV_CODEC_ID_HEVC;
    for (const AVPixelFormat *each = formats; is_lossy && *each != AV_PIX_FMT_NONE; ++each)
      if (*each == AV_PIX_FMT_YUV420P) // which every player takes
        return *each;
    return codec.id == AV_CODEC_ID_GIF ? AV_PIX_FMT_RGB8
                                       : avcodec_find_best_pix_fmt_of_list(formats, AV_PIX_FMT_RGB24, 0, nullptr);
  }
  if (av_match_ext(path.c_str(), "y4m,yuv") != 0)
    return AV_PIX_FMT_YUV444P;
  return av_match_ext(path.c_str(), "avi") != 0 ? AV_PIX_FMT_BGR24 : AV_PIX_FMT_RGB24;
}

const AVOutputFormat *container_for(const std::string &path) {
  const std::string ending = path.substr(std::min(path.size(), path.rfind('.')));
  const AVOutputFormat *format = av_guess_format(nullptr, ("video" + ending).c_str(), nullptr);
  if (format == nullptr || (format->flags & AVFMT_NOFILE) != 0 || format->video_codec == AV_CODEC_ID_NONE ||
      format->video_codec == AV_CODEC_ID_PNG)
    app::fail(path + ": is not the name of a video file; end it in .mkv, .avi, .mp4, .y4m or .rgb");
  return format;
}

} // namespace

video_writer::video_writer(const std::string &path, const std::string &codec, const video_reader &like)
    : output_(path), size_(like.size()), packet_(av_packet_alloc()) {
  const std::string draft = "file:" + output_.draft();
  AVFormatContext *made = nullptr;
  check(avformat_alloc_output_context2(&made, container_for(path), nullptr, draft.c_str()));
  file_.reset(made);
  file_->flags |= AVFMT_FLAG_BITEXACT; // the same frames give the same file
  choose_encoder(codec, like);

  stream_ = avformat_new_stream(made, nullptr);
  check(stream_ == nullptr ? AVERROR(ENOMEM) : avcodec_parameters_from_context(stream_->codecpar, encoder_.get()));
  stream_->time_base = encoder_->time_base;
  stream_->avg_frame_rate = encoder_->framerate;
  stream_->sample_aspect_ratio = encoder_->sample_aspect_ratio;
  copy_rotation(*like.stream_, *stream_);
  check(avio_open(&made->pb, draft.c_str(), AVIO_FLAG_WRITE));
  check(avformat_write_header(made, nullptr));

  const int width = encoder_->width, height = encoder_->height;
  converter_.reset(sws_getContext(width, height, AV_PIX_FMT_RGB24, width, height, encoder_->pix_fmt, SWS_BICUBIC,
                                  nullptr, nullptr, nullptr));
  check(converter_ == nullptr ? AVERROR(ENOSYS) : 0);
}

void video_writer::check(int status) const {
  if (status < 0)
    app::fail(output_.path() + ": cannot be written: " + cause_of(status));
}

bool video_writer::open_encoder(const AVCodec *codec, const video_reader &like) {
  if (codec == nullptr)
    return false;
  encoder_.reset(avcodec_alloc_context3(codec));
  encoder_->width = static_cast<int>(size_.width);
  encoder_->height = static_cast<int>(size_.height);
  encoder_->pix_fmt = format_for(*codec, output_.path());
  const bool is_rgb = (av_pix_fmt_desc_get(encoder_->pix_fmt)->flags & AV_PIX_FMT_FLAG_RGB) != 0;
  const bool is_jpeg = std::string_view(av_get_pix_fmt_name(encoder_->pix_fmt)).starts_with("yuvj");
  encoder_->colorspace = is_rgb ? AVCOL_SPC_RGB : AVCOL_SPC_BT470BG; // BT.601, as the converter gives it
  encoder_->color_range = is_rgb || is_jpeg ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  encoder_->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
  const AVRational rate = like.stream_->r_frame_rate;
  av_reduce(&encoder_->framerate.num, &encoder_->framerate.den, rate.num, rate.den, 65535); // as MPEG-4 needs it
  encoder_->time_base = av_inv_q(encoder_->framerate);
  encoder_->sample_aspect_ratio = av_guess_sample_aspect_ratio(like.file_.get(), like.stream_, nullptr);
  encoder_->bit_rate = static_cast<std::int64_t>(
      std::clamp(lossy_rate * size_.width * size_.height * std::min(av_q2d(rate), 120.0), 4e5, 2e8));
  encoder_->bit_rate_tolerance = static_cast<int>(std::min(encoder_->bit_rate * (4 + 2 / av_q2d(rate)), 2e9));
  encoder_->thread_count = 0; // one for each core
  if ((file_->oformat->flags & AVFMT_GLOBALHEADER) != 0)
    encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  AVDictionary *options = nullptr; // each encoder takes those that it knows
  av_dict_parse_string(&options, "deadline=realtime:cpu-used=8", "=", ":", 0);
  if (std::string_view(codec->name).starts_with("libx26"))
    av_dict_set(&options, "preset", "veryfast", 0);
  const int status = avcodec_open2(encoder_.get(), codec, &options);
  av_dict_free(&options);
  return status >= 0;
}

void video_writer::choose_encoder(const std::string &name, const video_reader &like) {
  const AVOutputFormat &format = *file_->oformat;
  take_complaint();
  if (!name.empty()) {
    const AVCodec *codec = avcodec_find_encoder_by_name(name.c_str());
    if (codec == nullptr || codec->type != AVMEDIA_TYPE_VIDEO)
      app::fail("FFmpeg has no video encoder '" + name + "'; try ffv1, utvideo, rawvideo, mjpeg or mpeg4");
    if (open_encoder(codec, like))
      return;
  } else {
    for (const preference &each : lossless)
      if (each.format == format.name && open_encoder(avcodec_find_encoder(each.codec), like))
        return;
    // H.264 takes only even sizes, and no tiny ones.
    const bool is_usual = size_.width % 2 == 0 && size_.height % 2 == 0 && std::min(size_.width, size_.height) >= 16;
    if ((format.video_codec != AV_CODEC_ID_H264 || is_usual) &&
        open_encoder(avcodec_find_encoder(format.video_codec), like))
      return;
    if (avformat_query_codec(&format, AV_CODEC_ID_MPEG4, FF_COMPLIANCE_NORMAL) != 0 &&
        open_encoder(avcodec_find_encoder(AV_CODEC_ID_MPEG4), like))
      return;
  }
  app::fail(output_.path() + ": " + (name.empty() ? "its format's encoder" : "the encoder " + name) +
            " cannot take this video (" + take_complaint() + "); try a name that ends in .mkv");
}

void video_writer::encode(const AVFrame *frame) {
  check(avcodec_send_frame(encoder_.get(), frame));
  int status = 0;
  while ((status = avcodec_receive_packet(encoder_.get(), packet_.get())) == 0) {
    packet_->duration = 1;
    av_packet_rescale_ts(packet_.get(), encoder_->time_base, stream_->time_base);
    check(av_interleaved_write_frame(file_.get(), packet_.get()));
  }
  check(status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status);
}

void video_writer::write(const rgb *frame, std::int64_t time) {
  // The converter may read past the last row's end, and the encoder's threads keep their frames.
  const owned<AVFrame> padded = make_frame(size_, AV_PIX_FMT_RGB24), converted = make_frame(size_, encoder_->pix_fmt);
  av_image_copy_plane(padded->data[0], padded->linesize[0], reinterpret_cast<const std::uint8_t *>(frame),
                      static_cast<int>(size_.pitch() * sizeof(rgb)), static_cast<int>(size_.width * sizeof(rgb)),
                      padded->height);
  check(sws_scale(converter_.get(), padded->data, padded->linesize, 0, padded->height, converted->data,
                  converted->linesize));
  converted->pts = time;
  converted->colorspace = encoder_->colorspace;
  converted->color_range = encoder_->color_range;
  converted->sample_aspect_ratio = encoder_->sample_aspect_ratio;
  encode(converted.get());
}

void video_writer::commit() {
  encode(nullptr);
  check(av_write_trailer(file_.get()));
  check(avio_closep(&file_->pb));
  output_.commit();
}

const char *video_writer::codec_name() const {
  return encoder_->codec_id == AV_CODEC_ID_WRAPPED_AVFRAME ? "rawvideo" : encoder_->codec->name;
}

} // namespace motion
