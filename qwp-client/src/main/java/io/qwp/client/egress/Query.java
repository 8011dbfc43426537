package io.qwp.client.egress;

import io.qwp.client.codec.Binds;
import io.qwp.client.internal.Internal;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQL with its binds and settings. It is immutable: each {@code with} returns a copy. */
public final class Query {
  private static final Duration MAX_WAIT = Duration.ofMillis(Integer.MAX_VALUE);

  /**
   * Words that mark a statement as writing. A false match, in a literal or a name, only turns off
   * failover for that query.
   */
  private static final Pattern WRITING_KEYWORD =
      Pattern.compile(
          "\\b(insert|update|truncate|alter|drop|create|rename|copy)\\b", Pattern.CASE_INSENSITIVE);

  private final String sql;
  private Binds binds;
  private @Nullable Long timeoutMillis;
  private @Nullable Long initialCredit;
  private @Nullable Runnable restartListener;
  private boolean manualCredit;
  private boolean dictionaryReset;
  private boolean failoverOff;
  private boolean statement;
  private boolean describing;

  private Query(String sql, Binds binds) {
    this.sql = sql;
    this.binds = binds;
  }

  /**
   * Takes the values of {@code $1}, {@code $2} and so on as {@link Binds#of} does, or one {@link
   * Binds}.
   */
  public static Query of(String sql, @Nullable Object @Nullable ... binds) {
    if (binds == null) {
      // Java passes a lone null as the array itself.
      return of(sql, (Object) null);
    }
    return new Query(
        sql, binds.length == 1 && binds[0] instanceof Binds typed ? typed.copy() : Binds.of(binds));
  }

  /** Replaces the binds with a copy of these. */
  public Query withBinds(Binds binds) {
    Query copy = copy();
    copy.binds = binds.copy();
    return copy;
  }

  /** Overrides {@code query_timeout_ms}, the time from sending to the last row. Zero is none. */
  public Query withTimeout(Duration timeout) {
    Query copy = copy();
    copy.timeoutMillis = toMillis(timeout);
    return copy;
  }

  /** Overrides {@code initial_credit}, the bytes that the server may send ahead. 0 is no limit. */
  public Query withInitialCredit(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("the initial credit is 0 or more, but got " + bytes);
    }
    Query copy = copy();
    copy.initialCredit = bytes;
    return copy;
  }

  /** Leaves it to {@link QueryResult#grantCredit} to give credit back. */
  public Query withManualCredit() {
    Query copy = copy();
    copy.manualCredit = true;
    return copy;
  }

  /** Asks the server to empty the connection's symbol dictionary first, if it can. */
  public Query withDictionaryReset() {
    Query copy = copy();
    copy.dictionaryReset = true;
    return copy;
  }

  /**
   * Lets a failover run the query again even after rows were read, or when it writes. The listener
   * runs on the reading thread before anything of the new run is handed out, and must discard the
   * rows read so far. A statement may then run twice.
   */
  public Query withRestartListener(Runnable listener) {
    Query copy = copy();
    copy.restartListener = listener;
    return copy;
  }

  /** Reports the first failure of the connection, as {@code failover=off} does. */
  public Query withoutFailover() {
    Query copy = copy();
    copy.failoverOff = true;
    return copy;
  }

  /**
   * Declares that the SQL has side effects, so that it is not run again automatically after a lost
   * connection.
   */
  public Query asStatement() {
    Query copy = copy();
    copy.statement = true;
    return copy;
  }

  /** Allows placeholders with no value, in a query that is run only for its column types. */
  @Internal
  public Query forDescribing() {
    Query copy = copy();
    copy.describing = true;
    return copy;
  }

  @Internal
  public boolean isForDescribing() {
    return describing;
  }

  /** Returns the SQL text, with its placeholders unfilled. */
  public String sql() {
    return sql;
  }

  @Internal
  public Binds binds() {
    return binds;
  }

  @Internal
  public Optional<Long> timeoutMillis() {
    return Optional.ofNullable(timeoutMillis);
  }

  @Internal
  public Optional<Long> initialCredit() {
    return Optional.ofNullable(initialCredit);
  }

  @Internal
  public Optional<Runnable> restartListener() {
    return Optional.ofNullable(restartListener);
  }

  @Internal
  public boolean hasManualCredit() {
    return manualCredit;
  }

  @Internal
  public boolean resetsDictionary() {
    return dictionaryReset;
  }

  @Internal
  public boolean allowsFailover() {
    return !failoverOff;
  }

  @Internal
  public boolean mayWrite() {
    return statement || WRITING_KEYWORD.matcher(sql).find();
  }

  /** Rounds up, so that a short wait does not become 0. */
  @Internal
  public static long toMillis(Duration wait) {
    if (wait.isNegative() || wait.compareTo(MAX_WAIT) > 0) {
      throw new IllegalArgumentException(
          "a timeout is 0 to " + Integer.MAX_VALUE + " ms, but got " + wait);
    }
    return wait.plusNanos(999_999).toMillis();
  }

  private Query copy() {
    Query copy = new Query(sql, binds);
    copy.timeoutMillis = timeoutMillis;
    copy.initialCredit = initialCredit;
    copy.restartListener = restartListener;
    copy.manualCredit = manualCredit;
    copy.dictionaryReset = dictionaryReset;
    copy.failoverOff = failoverOff;
    copy.statement = statement;
    copy.describing = describing;
    return copy;
  }
}
