// Makes frames for the lane model, and turns its overlay into a picture that any viewer opens.
#include "road.hpp"

#include <iostream>
#include <string_view>

int main(int argc, char **argv) try {
  const std::string_view job = argc > 1 ? argv[1] : "";
  if (job == "draw" && argc == 5) {
    demo::write_picture(demo::draw_road(std::stod(argv[2]), std::stod(argv[3])), argv[4]);
  } else if (job == "convert" && argc == 4) {
    demo::write_picture(demo::resized(demo::read_picture(argv[2]), demo::frame_width, demo::frame_height), argv[3]);
  } else {
    std::cerr << "usage: road-frame draw RADIUS_M OFFSET_M OUT.ppm\n"
                 "       road-frame convert PICTURE OUT.ppm|OUT.png\n";
    return 2;
  }
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 2;
}
