package io.qwp.client.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.error.QwpConfigException;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.StringLength;

@Tag("small-heap")
class ConnectStringPropertiesTest {
  private static final String SECRET = "Zq9Xv7Kw";
  private static final String NOISE = ";;==::,,/?&@[]% \n\0é-_09aK";
  private static final List<String> VALID =
      List.of(
          "ws::addr=a:1,[::1]:2;username=u;password=%s;auto_flush_bytes=4mb;target=replica;",
          "wss://db/qdb?tenant=1;zone=eu;token=%s;connect_timeout=100;transaction=strict",
          "wss::sf_dir=/d;tls_roots=r;tls_roots_password=%s;addr=db;sf_max_total_bytes=1g;");

  /** Nothing connects here: the strings are only parsed. */
  @Property(tries = 3000, seed = "6")
  void aDamagedStringParsesOrFailsAsConfigurationAndKeepsItsSecret(@ForAll Random random) {
    String text = damage(VALID.get(random.nextInt(VALID.size())).formatted(SECRET), random);

    String shown;
    try {
      QwpConfig config = QwpConfig.parse(text);
      Keys.all().forEach(config::find);
      shown = config.toString();
    } catch (QwpConfigException refused) {
      shown = refused.getMessage();
    }

    assertThat(shown).as(text).doesNotContainIgnoringCase(SECRET);
  }

  @Property(tries = 200, seed = "6")
  void anyEscapedPasswordReadsBack(
      @ForAll @StringLength(min = 1, max = 12) @CharRange(from = ' ', to = '@') String password) {
    String text = "ws::password=" + password.replace(";", ";;") + ";username=u;addr=db";

    assertThat(QwpConfig.parse(text).get(Keys.PASSWORD)).isEqualTo(password);
  }

  /** Makes one typing mistake: inserts, drops or replaces a character, or cuts off the end. */
  private static String damage(String valid, Random random) {
    StringBuilder text = new StringBuilder(valid);
    int at = random.nextInt(text.length());
    char noise = NOISE.charAt(random.nextInt(NOISE.length()));
    switch (random.nextInt(4)) {
      case 0 -> text.insert(at, noise);
      case 1 -> text.deleteCharAt(at);
      case 2 -> text.setCharAt(at, noise);
      default -> text.setLength(at);
    }
    return text.toString();
  }
}
