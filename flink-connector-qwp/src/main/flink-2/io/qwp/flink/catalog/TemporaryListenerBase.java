package io.qwp.flink.catalog;

import org.apache.flink.annotation.Internal;
import org.apache.flink.table.catalog.CatalogModel;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.TemporaryOperationListener;

/** Implements the hooks for temporary models, which only Flink 2 has, without changing anything. */
@Internal
public interface TemporaryListenerBase extends TemporaryOperationListener {
  @Override
  default CatalogModel onCreateTemporaryModel(ObjectPath path, CatalogModel model) {
    return model;
  }

  @Override
  default void onDropTemporaryModel(ObjectPath path) {}
}
