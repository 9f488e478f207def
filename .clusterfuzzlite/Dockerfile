FROM gcr.io/oss-fuzz-base/base-builder-rust
COPY . $SRC/twinstep
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/twinstep
