// Video files, through FFmpeg's libraries. Every function fails with the file's name and the cause.
#pragma once

#include "../common/files.hpp"
#include "pixels.hpp"

#include <memory>
#include <string>

struct AVCodec;
struct AVCodecContext;
struct AVFormatContext;
struct AVFrame;
struct AVPacket;
struct AVStream;
struct SwsContext;

namespace motion {

struct release {
  void operator()(AVCodecContext *codec) const;
  void operator()(AVFormatContext *file) const;
  void operator()(AVFrame *frame) const;
  void operator()(AVPacket *packet) const;
  void operator()(SwsContext *converter) const;
};

template <class T>
using owned = std::unique_ptr<T, release>;

class video_reader {
public:
  explicit video_reader(const std::string &path);

  /// Of the first frame. Any other is scaled to it.
  frame_size size() const { return size_; }

  /// Returns false at the end.
  bool read(rgb *frame);

  /// Of the frame that was read last, in periods of the frame rate. It always rises.
  std::int64_t time() const { return time_; }

  std::int64_t frames() const { return frames_; }

private:
  friend class video_writer;

  void check(int status, const char *problem) const;
  void open_decoder();
  void feed_decoder();
  bool decode();

  std::string path_;
  owned<AVFormatContext> file_;
  AVStream *stream_ = nullptr;
  owned<AVCodecContext> decoder_;
  owned<AVPacket> packet_;
  owned<AVFrame> decoded_, converted_;
  owned<SwsContext> converter_;
  frame_size size_;
  std::int64_t frames_ = 0, time_ = -1, origin_ = 0;
};

class video_writer {
public:
  /// The name's ending gives the format. `codec` is an encoder's name, or empty. Size and rate are those of `like`.
  video_writer(const std::string &path, const std::string &codec, const video_reader &like);

  void write(const rgb *frame, std::int64_t time);

  /// Until now, the file is not at its path.
  void commit();

  const char *codec_name() const;

private:
  void check(int status) const;
  bool open_encoder(const AVCodec *codec, const video_reader &like);
  void choose_encoder(const std::string &name, const video_reader &like);
  void encode(const AVFrame *frame);

  app::output_file output_;
  frame_size size_;
  owned<AVFormatContext> file_;
  AVStream *stream_ = nullptr;
  owned<AVCodecContext> encoder_;
  owned<AVPacket> packet_;
  owned<SwsContext> converter_;
};

} // namespace motion
