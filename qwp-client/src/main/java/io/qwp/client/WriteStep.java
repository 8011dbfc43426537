package io.qwp.client;

/** One step of writing an object: it sets a column of the open row, checks the row or ends it. */
interface WriteStep<T> {
  void write(T row, OpenRow out);
}
