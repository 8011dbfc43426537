package io.qwp.examples.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TradesCsvTest {
  private static final String HEADER = "symbol,side,price,amount,timestamp\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        HEADER + "\"BTC\",,1.5,2E-1,\"2023-09-05T16:00:01.281719Z\"\n",
        "Symbol; Side; Price; Amount; TIMESTAMP\r\nBTC; ; 1.5; .2; 2023-09-05 16:00:01.281719\r\n;;;;\r\n",
        "Trades, September\n\ntimestamp\tnote\tamount\tprice\tside\tsymbol\n2023-09-05T18:00:01.281719+02:00\tx\t0.2\t1.5\t\tBTC"
      })
  void theUsualWaysToSaveAFileGiveTheSameTrade(String text) throws IOException {
    assertThat(TradesCsv.parse(text))
        .containsExactly(
            new Trade("BTC", null, 1.5, 0.2, Instant.parse("2023-09-05T16:00:01.281719Z")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BTC,buy,"1,500",2,2023-09-05T16:00:01Z | Line 2: price '1,500' is not a number
          BTC,buy,1,5,2,2023-09-05T16:00:01Z     | Line 2: there are more values
          BTC,buy,1,2,01/02/2024 10:00           | Line 2: timestamp '01/02/2024 10:00' is not a time
          BTC,buy,1                              | Line 2: the line ends before its amount
          "BTC,buy                               | not valid CSV
          ,,,,                                   | no trades
          """)
  void anUnclearLineIsNamed(String line, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TradesCsv.parse(HEADER + line + "\n"))
        .withMessageContaining(message);
  }
}
