package io.qwp.client.table.schema.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnTypeListTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id UUID, price DECIMAL(10,2)",
        " id:uuid;price = decimal(10, 2); ",
        "`id` UUID,\n\"price\"  DECIMAL (10,2),"
      })
  void everyUsualSpellingGivesTheSameColumns(String text) {
    assertThat(ColumnTypeList.parse(text)).hasToString("[id UUID, price DECIMAL(10,2)]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "id GUID", "id UUID price DOUBLE"})
  void anItemThatIsNotANameAndATypeIsQuoted(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ColumnTypeList.parse("a INT, " + text))
        .withMessageContaining("'" + text + "'");
  }
}
