"""What each extension module is made of. Paths are relative to the unpacked sources."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sources:
    patterns: tuple[str, ...]
    flags: tuple[str, ...] = ()


def sources(folder: str, names: str, *flags: str) -> Sources:
    return Sources(tuple(f"{folder}/{name}" for name in names.split()), flags)


# The FreeType modules that TrueType fonts need: each one's source file and its entry point.
FREETYPE_MODULES = {
    "autofit/autofit.c": "FT_Module_Class, autofit_module_class",
    "truetype/truetype.c": "FT_Driver_ClassRec, tt_driver_class",
    "psnames/psnames.c": "FT_Module_Class, psnames_module_class",
    "sfnt/sfnt.c": "FT_Module_Class, sfnt_module_class",
    "smooth/smooth.c": "FT_Renderer_Class, ft_smooth_renderer_class",
    "raster/raster.c": "FT_Renderer_Class, ft_raster1_renderer_class",
}
FREETYPE = sources(
    "freetype/src",
    "base/ftsystem.c base/ftinit.c base/ftdebug.c base/ftbase.c base/ftbbox.c base/ftglyph.c "
    "base/ftbitmap.c base/ftmm.c base/fttype1.c gzip/ftgzip.c " + " ".join(FREETYPE_MODULES),
    "-Ifreetype/include",
    "-DFT2_BUILD_LIBRARY",
    "-DFT_CONFIG_OPTION_SYSTEM_ZLIB",
    "-DFT_CONFIG_MODULES_H=<freetype_modules.h>",
)
MATPLOTLIB_FLAGS = (
    "-Imatplotlib/extern/agg24-svn/include",
    "-Ipybind11/pybind11/include",
    "-Ifreetype/include",
    '-DFREETYPE_BUILD_TYPE="system"',
)
AGG = sources(
    "matplotlib/extern/agg24-svn/src",
    "agg_bezier_arc.cpp agg_curves.cpp agg_image_filters.cpp agg_trans_affine.cpp "
    "agg_vcgen_contour.cpp agg_vcgen_dash.cpp agg_vcgen_stroke.cpp agg_vpgen_segmentator.cpp",
    *MATPLOTLIB_FLAGS,
)
PILLOW = sources(
    "pillow/src",
    "_imaging.c decode.c encode.c map.c display.c outline.c path.c libImaging/*.c",
    "-DHAVE_LIBZ",
    '-DPILLOW_VERSION="12.2.0"',
)
KIWISOLVER = sources("kiwisolver/py/src", "*.cpp", "-Ikiwisolver", "-Icppy/cppy/include")


def matplotlib(names: str, *flags: str) -> Sources:
    return sources("matplotlib/src", names, *MATPLOTLIB_FLAGS, *flags)


# Modules that only pass calls along are compiled for size (-Oz); those that draw, for speed.
RECIPES: dict[str, dict[str, list[Sources]]] = {
    "matplotlib": {
        "matplotlib/backends/_backend_agg": [
            matplotlib("_backend_agg.cpp _backend_agg_wrapper.cpp"),
            AGG,
        ],
        "matplotlib/_image": [matplotlib("_image_wrapper.cpp py_converters.cpp"), AGG],
        "matplotlib/_path": [matplotlib("_path_wrapper.cpp"), AGG],
        "matplotlib/_c_internal_utils": [matplotlib("_c_internal_utils.cpp", "-Oz")],
        "matplotlib/ft2font": [
            matplotlib("ft2font.cpp"),
            matplotlib("ft2font_wrapper.cpp", "-Oz"),
            FREETYPE,
        ],
    },
    "pillow": {"PIL/_imaging": [PILLOW]},
    "kiwisolver": {"kiwisolver/_cext": [KIWISOLVER]},
}
