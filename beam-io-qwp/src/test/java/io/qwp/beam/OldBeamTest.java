package io.qwp.beam;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** {@code ./dev beam versions} runs this on the newest Beam that is too old. */
@EnabledIfSystemProperty(named = "qwp.beam.tooOld", matches = "true")
class OldBeamTest {
  @Test
  void everyTransformIsRefusedWhileThePipelineIsBuilt() {
    for (Runnable start : List.<Runnable>of(QwpIO::read, QwpIO::readAll, QwpIO::write)) {
      assertThatThrownBy(start::run).hasMessageContainingAll("needs Apache Beam 2.70", "has 2.69");
    }
  }
}
