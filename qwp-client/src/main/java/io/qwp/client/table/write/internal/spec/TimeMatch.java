package io.qwp.client.table.write.internal.spec;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.Scheme;
import io.qwp.client.error.QwpException;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.write.internal.spec.TimeChoice.Source;

/** Finds what gives the designated timestamp of a table that exists. */
public final class TimeMatch {
  private final TableSchema table;
  private final WriteSpec<?> spec;
  private final RowShape shape;
  private final TimeChoice choice;
  private final String designated;

  private TimeMatch(TableSchema table, WriteSpec<?> spec) {
    this.table = table;
    this.spec = spec;
    shape = spec.shape();
    choice = shape.time();
    designated = table.timestamp().orElseThrow().name();
  }

  /**
   * Returns the field's position, or -1 if the writer supplies the time.
   *
   * @throws TableMismatchException if the choice is ambiguous
   */
  public static int fieldFor(TableSchema table, WriteSpec<?> spec) {
    return new TimeMatch(table, spec).field();
  }

  /** Throws {@link IllegalArgumentException} unless the table exists and settles the choice. */
  public static void checkDecides(WriteSpec<?> spec, String name) {
    String doubt = spec.shape().time().doubt() + ".";
    if (spec.connection().scheme() == Scheme.UDP) {
      throw new IllegalArgumentException(doubt);
    }
    try (QwpQueryClient client = QwpQueryClient.fromConfig(spec.connection())) {
      TableSchema table =
          new Tables(client).describe(name).orElseThrow(() -> new IllegalArgumentException(doubt));
      WritableTables.check(table);
      fieldFor(table, spec);
    } catch (TableMismatchException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    } catch (QwpException e) {
      throw new IllegalArgumentException(
          doubt + " An existing table would decide, but the server could not be asked.", e);
    }
  }

  private int field() {
    int sameName = shape.indexOf(designated);
    int field = sameName >= 0 && !shape.isExpanded(sameName) ? sameName : withoutSameName();
    if (choice.named() && field != choice.field()) {
      throw mismatch(
          "its designated timestamp is '%s', but %s names '%s'"
              .formatted(
                  designated,
                  spec.nameOf(Setting.TIMESTAMP_COLUMN),
                  choice.field() < 0 ? WriteSpec.CLOCK : nameOf(choice.field())));
    }
    if (!shape.keyFields().isEmpty() && !isConstant() && !shape.keyFields().contains(field)) {
      throw mismatch(
          ("its rows are found by the designated timestamp '%s', which is not in the primary key."
                  + " Add it to the key, or write to a new table, which then has one row for each key")
              .formatted(designated));
    }
    if (field >= 0 && !shape.omittedFields().contains(field)) {
      String objection = choice.objectionTo(shape.flatFields().get(field), spec.settingNames());
      if (objection != null) {
        throw mismatch("its designated timestamp is '%s'. %s".formatted(designated, objection));
      }
    }
    return field;
  }

  /** No field has the designated column's name. */
  private int withoutSameName() {
    if (isConstant() || choice.source() == Source.CLOCK || choice.source() == Source.CONSTANT) {
      return -1;
    }
    if (choice.source() == Source.FIELD && table.column(nameOf(choice.field())).isEmpty()) {
      return choice.field();
    }
    // A DATE field that has its own column in the table is not used as the designated
    // timestamp.
    if (choice.named()
        || choice.onlyDates()
        || shape.omittedFields().contains(choice.field())
        || Sql.sameName(designated, NewTable.OWN_CLOCK_COLUMN)) {
      return -1;
    }
    String lacking = "the rows have no column '%s', its designated timestamp".formatted(designated);
    throw mismatch(
        choice.source() == Source.UNDECIDED
            ? lacking + ". " + choice.doubt()
            : "%s, and their time '%s' has a column of its own. Add '%s' to the rows, or ask for the writer's clock with '%s' in %s"
                .formatted(
                    lacking,
                    nameOf(choice.field()),
                    designated,
                    WriteSpec.CLOCK,
                    spec.nameOf(Setting.TIMESTAMP_COLUMN)));
  }

  private boolean isConstant() {
    return Sql.sameName(designated, NewTable.CONSTANT_COLUMN);
  }

  private String nameOf(int field) {
    return shape.fields().get(field).name();
  }

  private TableMismatchException mismatch(String reason) {
    return WritableTables.mismatch(table.name(), reason);
  }
}
