package io.qwp.flink.source.mapper;

import org.apache.flink.table.data.RowData;
import org.apache.flink.types.bitmap.Bitmap;
import org.apache.flink.types.variant.Variant;

/** The getters that only some Flink lines have. Their types are refused at planning. */
abstract class RowDataBase implements RowData {
  @Override
  public Variant getVariant(int pos) {
    throw new UnsupportedOperationException("QuestDB has no VARIANT");
  }

  @Override
  public Bitmap getBitmap(int pos) {
    throw new UnsupportedOperationException("QuestDB has no BITMAP");
  }
}
