package io.qwp.flink.source.mapper;

import org.apache.flink.table.data.RowData;

/** The getters that only some Flink lines have. Flink 1.20 has none. */
abstract class RowDataBase implements RowData {}
