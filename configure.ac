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

AC_ARG_WITH([hdf5], [AS_HELP_STRING([--without-hdf5], [leave out the reader of OpenGM files])],
            [], [with_hdf5=check])
have_hdf5=no
AS_IF([test "$with_hdf5" != no],
      [PKG_CHECK_MODULES([HDF5], [hdf5 >= 1.10.5], [have_hdf5=yes], [HDF5_CFLAGS= HDF5_LIBS=])])
AS_CASE([$have_hdf5,$with_hdf5], [yes,*], [AC_DEFINE([HAVE_HDF5])], [no,no], [],
        [no,check], [AC_MSG_WARN([no HDF5 1.10.5 or later was found, so OpenGM files will be refused])],
        [AC_MSG_ERROR([HDF5 1.10.5 or later is needed; on Debian, install libhdf5-dev])])
AM_CONDITIONAL([HAVE_HDF5], [test "$have_hdf5" = yes])

dnl As it loads, OpenBLAS's threaded build starts a thread for each processor, and under "ulimit -v"
dnl these ask for their buffers for ever. lpmap uses one thread, so the program takes the serial build.
serial_blas=`$PKG_CONFIG --variable=libdir openblas | sed 's,/openblas-[[a-z]]*/*$,,'`/openblas-serial
AS_IF([test -e "$serial_blas/libopenblas.so.0"], [AC_SUBST([SERIAL_BLAS], [-Wl,-rpath,$serial_blas])],
      [AC_MSG_NOTICE([no serial OpenBLAS was found; under "ulimit -v", set OPENBLAS_NUM_THREADS=1])])

AC_ARG_WITH([coq], [AS_HELP_STRING([--with-coq], [prove and build lpmap-verified-check])],
            [], [with_coq=no])
AS_IF([test "$with_coq" != no],
      [AC_CHECK_PROG([COQC], [coqc], [coqc])
       AC_CHECK_PROG([OCAMLFIND], [ocamlfind], [ocamlfind])
       AS_IF([test -z "$COQC" || ! $OCAMLFIND query zarith >/dev/null 2>&1],
             [AC_MSG_ERROR([Coq 8.16 and Zarith are needed; on Debian, install coq and libzarith-ocaml-dev])])])
AM_CONDITIONAL([WITH_COQ], [test "$with_coq" != no])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings in the source errors])])
AS_IF([test "$enable_werror" = yes],
      [AC_SUBST([WERROR], [-Werror]) AC_SUBST([OCAML_WERROR], ["-warn-error +a"])])

AC_CONFIG_FILES([Makefile lpmap.pc:src/lpmap.pc.in])
AC_OUTPUT
