package io.qwp.flink.sink.internal;

import org.apache.flink.api.common.typeinfo.TypeInformation;

/** Flink 2's type information, which needs nothing added. */
abstract class TypeInformationBase<T> extends TypeInformation<T> {
  private static final long serialVersionUID = 1L;
}
