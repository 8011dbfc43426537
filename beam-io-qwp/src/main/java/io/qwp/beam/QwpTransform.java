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
 * The connection and value settings that all transforms of {@link QwpIO} share. A transform is
 * immutable, and each {@code with} method returns a new one.
 *
 * @param <InputT> the transform's input
 * @param <OutputT> the transform's output
 * @param <SelfT> the transform's own class, which the {@code with} methods return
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
   * Sets the server, as a connect string such as {@code ws::addr=localhost:9000;} or a URL such as
   * {@code ws://localhost:9000}. The default is the value of {@code QDB_CLIENT_CONF} in the process
   * that builds the pipeline.
   */
  public SelfT withUrl(String url) {
    QwpConfig config = Settings.checked(QwpConfig.parse(url));
    return change(next -> next.url = config);
  }

  /**
   * Logs in with Basic authentication. Give the password as a reference such as <code>
   * ${env:QWP_PASSWORD}</code> to keep it out of the stored pipeline. Each process then resolves
   * the reference when it connects.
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
   * Allows every kind of lossy conversion, where the default is to fail. For example, a write then
   * stores NaN as NULL, and a read truncates a timestamp to the precision of its field.
   */
  public SelfT withLossyValues() {
    return withLossyValues("allow");
  }

  /**
   * Allows only the listed kinds of lossy conversion, such as {@code nan} and {@code rounding}. The
   * list replaces an earlier one. The only kind that applies to a read is {@code time-precision}.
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

  @SuppressWarnings("unchecked") // A copy has the same class as its original.
  static <S extends Settings> S changed(S settings, Consumer<S> change) {
    S next = (S) settings.copy();
    change.accept(next);
    return next;
  }
}
