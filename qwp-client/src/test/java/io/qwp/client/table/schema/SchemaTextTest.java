package io.qwp.client.table.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.qwp.client.table.schema.internal.Ddl;
import io.qwp.client.table.schema.internal.NameList;
import io.qwp.client.table.schema.internal.TableDefinition;
import io.qwp.client.table.schema.internal.TableLayout;
import io.qwp.client.table.schema.internal.Ttl;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaTextTest {
  @ParameterizedTest
  @ValueSource(strings = {"a,b c", " a ; b c ;", "`a`, \"b c\"", "'a',,'b c' "})
  void namesAreReadHoweverTheyAreTyped(String text) {
    assertThat(NameList.parse(text)).containsExactly("a", "b c");
  }

  @Test
  void aQuotedNameKeepsItsSeparator() {
    assertThat(NameList.parse("`a;b`;c")).containsExactly("a;b", "c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"30d", " 30 Days ", "30 DAY"})
  void aTtlIsReadHoweverItIsTyped(String text) {
    assertThat(Ttl.parse(text)).isEqualTo(new Ttl(30, PartitionBy.DAY));
  }

  @ParameterizedTest
  @ValueSource(strings = {"30", "3m", "1.5 days", "0 days"})
  void anUnclearTtlIsRefused(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Ttl.parse(text))
        .withMessageContaining("TTL");
  }

  @Test
  void aTtlMustCoverWholePartitions() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new TableLayout(PartitionBy.DAY, Ttl.parse("36h"), 0, List.of()))
        .withMessageContaining("36 HOURS does not cover whole DAY partitions");
  }

  @Test
  void aNameCannotEndItsQuotes() {
    assertThatIllegalArgumentException().isThrownBy(() -> Ddl.dropTable("a\"; DROP TABLE \"b"));
  }

  @Test
  void aKeyMustIncludeTheTimestamp() {
    List<Column> columns =
        List.of(new Column("id", ColumnType.INT), new Column("ts", ColumnType.TIMESTAMP));

    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> new TableDefinition("t", columns, "ts", List.of("id"), TableLayout.DEFAULT))
        .withMessageContaining("must include the designated timestamp 'ts'");
  }

  @Test
  void anUnknownTypeKeepsItsName() {
    assertThat(ColumnType.parse("interval").kind()).isEqualTo(ColumnType.Kind.OTHER);
    assertThat(ColumnType.parse("interval")).hasToString("INTERVAL");
  }
}
