package io.qwp.client.codec.internal.messages;

import io.qwp.client.codec.ResultBatch;

/** What a server sends in answer to a query. */
public sealed interface ServerMessage {

  /** Some rows of the result. */
  record Rows(ResultBatch batch) implements ServerMessage {}

  /** The end of a result whose batches have all arrived. */
  record ResultEnd(long totalRows) implements ServerMessage {}

  /** The end of a statement that returns no rows. A count of -1 means that there is none. */
  record ExecDone(int operationType, long rowsAffected) implements ServerMessage {}

  /** The end of a query that failed. The connection stays usable. */
  record QueryError(int status, String message) implements ServerMessage {}

  /** The server has cleared its symbol dictionary. The decoder has already cleared its own. */
  record CacheReset() implements ServerMessage {}
}
