package io.qwp.client.table.scan.internal.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.qwp.client.table.schema.internal.ColumnTypeList;
import io.qwp.client.table.schema.internal.TableSchema;
import java.util.List;
import org.junit.jupiter.api.Test;

class RelationTest {
  private static TableSchema schema(TableSchema.Kind kind) {
    return new TableSchema(
        "t",
        1,
        kind,
        true,
        ColumnTypeList.parse("ts TIMESTAMP, seen TIMESTAMP"),
        "ts",
        List.of(),
        "DAY");
  }

  @Test
  void aTableIsTimedByItsDesignatedTimestampAndNoOther() {
    TableSchema table = schema(TableSchema.Kind.TABLE);

    assertThat(Relation.of(table, "TS").time()).contains(new TimeColumn("ts", false, true));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Relation.of(table, "seen"))
        .withMessageContainingAll("'ts'", "'seen'");
  }

  @Test
  void aViewIsTimedByTheColumnThatIsNamed() {
    TableSchema view = schema(TableSchema.Kind.VIEW);

    assertThat(Relation.of(view, null).time()).contains(new TimeColumn("ts", false, false));
    assertThat(Relation.of(view, "seen").time()).contains(new TimeColumn("seen", false, false));
  }
}
