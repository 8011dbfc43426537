package io.qwp.beam;

import io.qwp.beam.internal.BeamVersion;
import io.qwp.beam.internal.Settings;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.write.LossyKind;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;

/**
 * What the transforms of {@link QwpIO} have in common: the way to the server. They are immutable,
 * and each {@code with} method returns a new one.
 *
 * @param <SelfT> the transform's own class
 */
public abstract class QwpTransform<InputT extends PInput, OutputT extends POutput, SelfT>
    extends PTransform<InputT, OutputT> {
  private static final long serialVersionUID = 1L;

  private final Settings settings;

  QwpTransform(Settings settings) {
    BeamVersion.check();
    this.settings = settings;
  }

  /**
   * A QWP connect string such as {@code ws::addr=localhost:9000;}, or {@code ws://localhost:9000}.
   * By default it is taken from the variable {@code QDB_CLIENT_CONF}.
   */
  public SelfT withUrl(String url) {
    QwpConfig config = Settings.checked(QwpConfig.parse(url));
    return change(next -> next.url = config);
  }

  /**
   * Logs in with Basic authentication. A reference such as <code>${env:QWP_PASSWORD}</code> is
   * resolved by each process that connects, and so keeps the secret out of the pipeline.
   */
  public SelfT withCredentials(String username, String password) {
    return change(
        next ->
            next.credentials =
                Map.of(Keys.USERNAME.name(), username.strip(), Keys.PASSWORD.name(), password));
  }

  /** Logs in with a Bearer token, which can be a reference as in {@link #withCredentials}. */
  public SelfT withToken(String token) {
    return change(next -> next.credentials = Map.of(Keys.TOKEN.name(), token.strip()));
  }

  /**
   * Takes the nearest value where the exact one cannot be held, instead of failing. On a write that
   * is NULL for NaN, for example; on a read, a timestamp cut to the precision of its field.
   */
  public SelfT withLossyValues() {
    return withLossyValues("allow");
  }

  /**
   * As {@link #withLossyValues()}, for only these kinds of change, such as {@code nan} and {@code
   * rounding}. The only kind that a read makes is {@code time-precision}.
   */
  public SelfT withLossyValues(String... kinds) {
    Set<LossyKind> allowed = LossyKind.parse(String.join(",", kinds));
    return change(next -> next.lossyValues = allowed);
  }

  @Override
  public void populateDisplayData(DisplayData.Builder display) {
    settings.display(display);
  }

  abstract SelfT with(Settings changed);

  private SelfT change(Consumer<Settings> change) {
    return with(changed(settings, change));
  }

  @SuppressWarnings("unchecked") // A copy has the class of its original.
  static <S extends Settings> S changed(S settings, Consumer<S> change) {
    S next = (S) settings.copy();
    change.accept(next);
    return next;
  }
}
