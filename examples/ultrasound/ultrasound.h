// B-mode ultrasound: one frame of raw echoes in, one grey image of a sector out.
#ifndef ULTRASOUND_H
#define ULTRASOUND_H

constexpr int scan_lines = 192;
constexpr int samples_per_line = 2048;
constexpr int image_size = 512;

extern short echoes[scan_lines * samples_per_line];
extern unsigned char image[image_size * image_size];

void form_image();

#endif
