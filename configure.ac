AC_PREREQ([2.69])
AC_INIT([lpmap], [0.1.0])
AC_CONFIG_SRCDIR([src/lpmap/lpmap.h])
AC_CONFIG_AUX_DIR([.autotools])
AC_CONFIG_MACRO_DIRS([.autotools])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

dnl GLPK has no pkg-config file.
AC_CHECK_HEADER([glpk.h], [], [AC_MSG_ERROR([glpk.h is missing; on Debian, install libglpk-dev])])
AC_CHECK_LIB([glpk], [glp_at_error], [AC_SUBST([GLPK_LIBS], [-lglpk])],
             [AC_MSG_ERROR([GLPK 4.65 or later is needed; on Debian, install libglpk-dev])])

AC_SEARCH_LIBS([dlopen], [dl])

AC_SUBST([LIBRARY_MODULES], ["openblas libarchive zlib"])
PKG_CHECK_MODULES([LIBRARY], [$LIBRARY_MODULES])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings in the source errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile lpmap.pc:src/lpmap.pc.in])
AC_OUTPUT
