package io.qwp.examples.demo;

import java.util.List;

/** The two jobs of the demo, on one engine. Each returns when its job has finished. */
interface DemoPipeline {
  String name();

  /** How many trades to generate if the user gives no file. */
  int generatedRows();

  /** Writes every trade, taking each from {@link Ledger#next}, which fails once. */
  void write(List<Trade> trades, String url, String table) throws Exception;

  /** Hands every row of the table to {@link Ledger#readBack}. */
  void read(String url, String table) throws Exception;
}
