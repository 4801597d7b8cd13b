// Three-dimensional memory, arrays, textures and surfaces.
#include "rewrite/migrate/mappings.hpp"

namespace sheath::rewrite::migrate {
namespace {

using enum form;

std::vector<mapping> arrays() {
  std::vector<mapping> rows = {
      {"cudaMallocArray", name, "sheath::textures::create_array"},
      {"cudaFreeArray", name, "sheath::textures::destroy_array"},
      {"cudaMemcpyToArray", call, "sheath::textures::copy_to_array($0-4)", 6, 6},
      {"cudaMemcpy2DToArray", call, "sheath::textures::copy_to_array($0-6)", 8, 8},
      {"cudaMemcpyToArrayAsync", call, "sheath::arrays::write($0-4)", 6, 6},
      {"cudaMemcpyToArrayAsync", call, "sheath::arrays::write($0-4, $6)", 7, 7},
      {"cudaMemcpy2DToArrayAsync", call, "sheath::arrays::write_rows($0-6)", 8, 8},
      {"cudaMemcpy2DToArrayAsync", call, "sheath::arrays::write_rows($0-6, $8)", 9, 9},
      {"cudaMemcpyFromArray", call, "sheath::arrays::read($0-4)", 6, 6},
      {"cudaMemcpyFromArrayAsync", call, "sheath::arrays::read($0-4)", 6, 6},
      {"cudaMemcpyFromArrayAsync", call, "sheath::arrays::read($0-4, $6)", 7, 7},
      {"cudaMemcpy2DFromArray", call, "sheath::arrays::read_rows($0-6)", 8, 8},
      {"cudaMemcpy2DFromArrayAsync", call, "sheath::arrays::read_rows($0-6)", 8, 8},
      {"cudaMemcpy2DFromArrayAsync", call, "sheath::arrays::read_rows($0-6, $8)", 9, 9},
      {"cudaMemcpy2DArrayToArray", call, "sheath::arrays::move_rows($0-7)", 8, 9},
      {"cudaGetChannelDesc", call, "sheath::arrays::describe($0, nullptr, nullptr, $1)", 2, 2},
  };
  add_names(rows, "cuda",
            "Array=array Array_t=array_pointer Array_const_t=const_array_pointer Malloc3DArray=create "
            "ArrayGetInfo=describe Extent=extent Pos=position PitchedPtr=pitched Malloc3D=allocate "
            "Memcpy3DParms=box_copy Memcpy3D=copy_box Memcpy3DAsync=copy_box Memset3D=fill_box Memset3DAsync=fill_box "
            "ChannelFormatDesc=format ChannelFormatKind=element_kind ChannelFormatKindSigned=signed_integer "
            "ChannelFormatKindUnsigned=unsigned_integer ChannelFormatKindFloat=floating ChannelFormatKindNone=no_kind",
            "sheath::arrays::$");
  add_names(rows, "make_cuda", "Extent=extent Pos=position PitchedPtr=pitched", "sheath::arrays::make_$");
  add_names(rows, "cudaArray", "Default=0U Layered=1U SurfaceLoadStore=2U Cubemap=4U TextureGather=8U");
  return rows;
}

std::vector<mapping> textures() {
  std::vector<mapping> rows;
  add_names(rows, "tex",
            "1Dfetch=fetch 1D=sample 2D=sample 3D=sample 1DLayered=sample_layer 2DLayered=sample_layer "
            "Cubemap=sample_cube CubemapLayered=sample_cube 2Dgather=gather",
            "sheath::textures::$");
  add_names(
      rows, "cuda",
      "TextureObject_t=texture CreateTextureObject=create CreateChannelDesc=describe_format ResourceDesc=resource "
      "ResourceType=resource_kind ResourceTypeArray=in_array ResourceTypeLinear=in_line "
      "ResourceTypePitch2D=in_rows TextureDesc=sampling TextureAddressMode=address_mode AddressModeWrap=wrap "
      "AddressModeClamp=clamp AddressModeMirror=mirror AddressModeBorder=border TextureFilterMode=filter_mode "
      "FilterModePoint=nearest FilterModeLinear=linear TextureReadMode=read_mode ReadModeElementType=as_stored "
      "ReadModeNormalizedFloat=as_fraction",
      "sheath::textures::$");
  for (const auto &[suffix, others] :
       {std::pair{"", "0, 0, 0"}, {"1", "0, 0, 0"}, {"2", "16, 0, 0"}, {"4", "16, 16, 16"}})
    rows.push_back({std::string("cudaCreateChannelDescHalf") + suffix, call,
                    std::string("sheath::textures::describe_format(16, ") + others + ", sheath::arrays::floating)", 0,
                    0});
  add_names(
      rows, "surf",
      "1Dread=read 2Dread=read 3Dread=read 2DLayeredread=read Cubemapread=read CubemapLayeredread=read "
      "1Dwrite=write 2Dwrite=write 3Dwrite=write 2DLayeredwrite=write Cubemapwrite=write CubemapLayeredwrite=write",
      "sheath::surfaces::$");
  add_names(rows, "cuda",
            "SurfaceObject_t=surface CreateSurfaceObject=create SurfaceBoundaryMode=boundary BoundaryModeZero=ignore "
            "BoundaryModeClamp=clamp BoundaryModeTrap=trap",
            "sheath::surfaces::$");
  add_hints(rows, "cudaDestroyTextureObject cudaDestroySurfaceObject");
  return rows;
}

} // namespace

std::vector<mapping_table> texture_mappings() {
  return {
      {"Arrays and three-dimensional memory", "an array is device memory, copied row by row", arrays()},
      {"Textures and surfaces", "a texture is device memory that the portable header samples", textures()},
  };
}

} // namespace sheath::rewrite::migrate
