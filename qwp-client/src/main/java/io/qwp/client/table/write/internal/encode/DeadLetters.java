package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.TargetTable;
import io.qwp.client.table.write.internal.tables.Targets;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;

/**
 * The dead-letter table. It deduplicates on each entry's time and id, so an entry can be sent
 * twice.
 */
public final class DeadLetters {
  private static final String TIME = "failed_at";

  private record Letter(long micros, long id, BadRow row, int maxChars) {}

  private static final class LetterSerializer implements RowSerializer<Letter> {
    private static final long serialVersionUID = 1L;

    @Override
    public List<Column> fields() {
      return List.of(
          new Column(TIME, ColumnType.TIMESTAMP),
          new Column("target", ColumnType.VARCHAR),
          new Column("reason", ColumnType.VARCHAR),
          new Column("row_json", ColumnType.VARCHAR),
          new Column(TableSchema.ROW_ID, ColumnType.LONG));
    }

    @Override
    public void serialize(Letter letter, RowWriter row) {
      row.putEpochMicros(0, letter.micros);
      putText(row, 1, letter.row.table(), letter.maxChars);
      putText(row, 2, letter.row.reason(), letter.maxChars);
      putText(row, 3, letter.row.json(), letter.maxChars);
      row.putLong(4, letter.id);
    }

    /**
     * The JDK's encoder replaces an unpaired surrogate, which may be the reason that the row is
     * bad.
     */
    private static void putText(RowWriter row, int field, String text, int maxChars) {
      byte[] utf8 =
          text.substring(0, Math.min(text.length(), maxChars)).getBytes(StandardCharsets.UTF_8);
      row.putUtf8(field, utf8, 0, utf8.length);
    }
  }

  private final WriteSpec<Letter> spec;
  private final TargetTable target;
  private final FrameEncoder sizer = new FrameEncoder();

  /** Finds or creates the table. */
  public DeadLetters(WriteSpec<?> owner, Targets targets) {
    spec =
        WriteSpec.builder(owner.connection(), new LetterSerializer())
            .table(owner.deadLetterTable())
            .primaryKey(List.of(TIME, TableSchema.ROW_ID))
            .settingNames(owner.settingNames())
            .build();
    target = targets.resolve(spec, owner.deadLetterTable());
  }

  public TableAppender newAppender(SymbolInterner symbols) {
    return new TableAppender(
        target, spec, symbols, new OpenRowStamps(), new Losses(Set.of(), WriteListener.NONE));
  }

  /** Writes the entry to the table's open row, truncated if it would not fit a frame. */
  public void put(TableAppender table, BadRow row, long id, long micros, int maxFrameBytes) {
    for (int maxChars = maxFrameBytes; ; maxChars /= 2) {
      spec.serializer().serialize(new Letter(micros, id, row, maxChars), table);
      table.complete();
      if (maxChars == 0 || sizer.fitsOpenRow(table.buffer(), maxFrameBytes)) {
        return;
      }
      table.cancelRow();
    }
  }
}
