AC_PREREQ([2.69])
AC_INIT([lpmap], [0.1.0])
AC_CONFIG_SRCDIR([src/lpmap/lpmap.h])
AC_CONFIG_AUX_DIR([.autotools])
AC_CONFIG_MACRO_DIRS([.autotools])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_OPENMP
AC_PROG_AWK
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

dnl GLPK has no pkg-config file.
AC_CHECK_HEADER([glpk.h], [], [AC_MSG_ERROR([glpk.h is missing; on Debian, install libglpk-dev])])
AC_CHECK_LIB([glpk], [glp_at_error], [AC_SUBST([GLPK_LIBS], [-lglpk])],
             [AC_MSG_ERROR([GLPK 4.65 or later is needed; on Debian, install libglpk-dev])])

dnl Each LP has its own thread, and an error in GLPK frees all that it holds for that thread.
libs_before=$LIBS
LIBS="$GLPK_LIBS $LIBS"
AC_MSG_CHECKING([whether GLPK is thread-safe])
AC_RUN_IFELSE([AC_LANG_PROGRAM([#include <glpk.h>], [return !glp_config("TLS");])],
              [AC_MSG_RESULT([yes])], [AC_MSG_ERROR([GLPK must be built with --enable-reentrant])],
              [AC_MSG_RESULT([assumed])])
LIBS=$libs_before

dnl From that version on, it also holds dlopen and the threads.
AC_CHECK_FUNC([closefrom], [], [AC_MSG_ERROR([glibc 2.34 or later is needed])])

dnl It has no pkg-config file either.
AC_CHECK_HEADER([unistr.h], [],
                [AC_MSG_ERROR([unistr.h is missing; on Debian, install libunistring-dev])])
AC_CHECK_LIB([unistring], [u8_strmbtouc], [AC_SUBST([UNISTRING_LIBS], [-lunistring])],
             [AC_MSG_ERROR([libunistring is needed; on Debian, install libunistring-dev])])

AC_SUBST([LIBRARY_MODULES], ["openblas libarchive zlib libpng expat jansson gmp mpfr"])
PKG_CHECK_MODULES([LIBRARY], [$LIBRARY_MODULES jansson >= 2.11 mpfr >= 4])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

dnl HDF5 is loaded when a file needs it, so the library only learns the name to load it by.
AC_ARG_WITH([hdf5], [AS_HELP_STRING([--without-hdf5], [leave out the reader of OpenGM files])],
            [], [with_hdf5=check])
hdf5_soname=
AS_IF([test "$with_hdf5" != no], [PKG_CHECK_MODULES([HDF5], [hdf5 >= 1.10.5], [
    libs_before=$LIBS
    LIBS="$HDF5_LIBS $LIBS"
    AC_LINK_IFELSE([AC_LANG_CALL([], [H5open])], [hdf5_soname=`$OBJDUMP -p conftest$EXEEXT |
        sed -n 's/^ *NEEDED *\(libhdf5.*\)/\1/p' | sed 1q`])
    LIBS=$libs_before], [:])])
AS_IF([test -n "$hdf5_soname"],
      [AC_DEFINE([HAVE_HDF5]) AC_DEFINE_UNQUOTED([HDF5_SONAME], ["$hdf5_soname"])],
      [test "$with_hdf5" = no], [HDF5_CFLAGS= HDF5_LIBS=],
      [test "$with_hdf5" = check],
      [HDF5_CFLAGS= HDF5_LIBS=
       AC_MSG_WARN([no shared HDF5 1.10.5 or later was found, so OpenGM files will be refused])],
      [AC_MSG_ERROR([a shared HDF5 1.10.5 or later is needed; on Debian, install libhdf5-dev])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings in the source errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile lpmap.pc:src/lpmap.pc.in])
AC_OUTPUT
