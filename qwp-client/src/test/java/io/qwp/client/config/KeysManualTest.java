package io.qwp.client.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Checks the manual's table of keys against the code. */
class KeysManualTest {
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");

  private record Row(String key, String defaultCell, String parts) {}

  @Test
  void theTableListsEveryKeyOnce() throws IOException {
    assertThat(rows())
        .extracting(Row::key)
        .containsExactlyInAnyOrderElementsOf(Keys.all().stream().map(ConfigKey::name).toList());
  }

  @Test
  void theTableGivesEachDefaultAndSaysWhichKeysUdpTakes() throws IOException {
    QwpConfig plain = QwpConfig.parse("ws::addr=db;");

    assertThat(rows())
        .filteredOn(row -> !row.parts().isEmpty())
        .allSatisfy(
            row -> {
              ConfigKey<?> key = KeyLookup.require(row.key());
              Object documented =
                  row.defaultCell().equals("none")
                      ? null
                      : key.read(code(row.defaultCell()).get(0));
              assertThat(documented).as("the default of %s", key).isEqualTo(key.defaultFor(plain));
              assertThat(row.parts().contains("U"))
                  .as("%s on UDP", key)
                  .isEqualTo(key.appliesTo(Scheme.UDP));
            });
  }

  private static List<Row> rows() throws IOException {
    String page =
        Files.readString(Path.of(System.getProperty("qwp.docs.dir"), "connect-string.md"));
    String section = page.split("\n## Keys")[1].split("\n## ")[0];
    List<Row> rows = new ArrayList<>();
    for (String line : section.lines().filter(text -> text.startsWith("| `")).toList()) {
      String[] cells = line.split("\\|");
      code(cells[1]).forEach(key -> rows.add(new Row(key, cells[2].strip(), cells[3].strip())));
    }
    return rows;
  }

  private static List<String> code(String cell) {
    return CODE.matcher(cell).results().map(match -> match.group(1)).toList();
  }
}
