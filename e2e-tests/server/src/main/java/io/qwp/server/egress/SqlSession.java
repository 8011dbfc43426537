package io.qwp.server.egress;

import io.questdb.cairo.CairoEngine;
import io.questdb.cairo.CairoException;
import io.questdb.cairo.security.AllowAllSecurityContext;
import io.questdb.cairo.security.ReadOnlySecurityContext;
import io.questdb.cairo.sql.BindVariableService;
import io.questdb.cairo.sql.InsertOperation;
import io.questdb.cairo.sql.NetworkSqlExecutionCircuitBreaker;
import io.questdb.cairo.sql.OperationFuture;
import io.questdb.cairo.sql.RecordCursorFactory;
import io.questdb.cairo.sql.TableReferenceOutOfDateException;
import io.questdb.griffin.CompiledQuery;
import io.questdb.griffin.SqlCompiler;
import io.questdb.griffin.SqlException;
import io.questdb.griffin.SqlExecutionContextImpl;
import io.questdb.griffin.engine.functions.bind.BindVariableServiceImpl;
import io.questdb.griffin.engine.ops.Operation;
import io.questdb.mp.SCSequence;
import io.questdb.std.MemoryTag;
import io.qwp.server.engine.Node;
import io.qwp.server.wire.Rejection;
import io.qwp.server.wire.Status;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Runs one connection's statements on the engine, one at a time. */
final class SqlSession implements AutoCloseable {
  private static final int QUERY_WORKERS = 2;
  private static final int MAX_RECOMPILES = 10;

  /** What a statement yields. */
  sealed interface Outcome permits Rows, Done {}

  /** A result, which the receiver must close. */
  record Rows(RowSource source, Runnable releasePlan) implements Outcome, AutoCloseable {
    @Override
    public void close() {
      source.close();
      releasePlan.run();
    }
  }

  /** The end of a statement that has no result. */
  record Done(int operation, long rowsAffected) implements Outcome {}

  private final Node node;
  private final CairoEngine engine;
  private final BindVariableService binds;
  private final Breaker breaker;
  private final SqlExecutionContextImpl context;
  private final SCSequence writerEvents = new SCSequence();
  private final Plans plans = new Plans();

  SqlSession(Node node, BooleanSupplier peerHasGone) {
    this.node = node;
    engine = node.engine().cairo();
    binds = new BindVariableServiceImpl(engine.getConfiguration());
    breaker = new Breaker(engine, peerHasGone);
    breaker.setTimeout(node.settings().queryTimeout().toMillis());
    context = new SqlExecutionContextImpl(engine, QUERY_WORKERS);
  }

  /** Returns the reply to a failure of a statement or of its result. */
  static Rejection toRejection(Exception failure) {
    if (failure instanceof Rejection rejection) {
      return rejection;
    }
    if (failure instanceof SqlException) {
      return Status.PARSE_ERROR.because(String.valueOf(failure.getMessage()));
    }
    if (failure instanceof CairoException cairo) {
      return statusOf(cairo).because(cairo.getFlyweightMessage().toString());
    }
    return Status.INTERNAL_ERROR.because(
        failure.getMessage() != null ? failure.getMessage() : failure.toString());
  }

  BindVariableService binds() {
    return binds;
  }

  /** Starts the statement's timeout, and runs it with the current bind values. */
  Outcome run(String sql) throws SqlException {
    boolean writable = node.role().isWritable() && !node.settings().readOnly();
    context.with(
        writable ? AllowAllSecurityContext.INSTANCE : ReadOnlySecurityContext.INSTANCE,
        binds,
        null,
        -1,
        breaker);
    context.setCancelledFlag(null);
    context.initNow();
    breaker.resetTimer();
    for (int attempt = 1; ; attempt++) {
      try {
        return runOnce(Plans.Key.of(sql, binds));
      } catch (TableReferenceOutOfDateException e) {
        if (attempt == MAX_RECOMPILES) {
          throw e;
        }
      }
    }
  }

  /**
   * Throws if the running statement has timed out, was cancelled through SQL, or its client has
   * disconnected.
   */
  void checkAlive() {
    breaker.statefulThrowExceptionIfTrippedNoThrottle();
  }

  @Override
  public void close() {
    plans.close();
    context.close();
    breaker.close();
  }

  private Outcome runOnce(Plans.Key key) throws SqlException {
    RecordCursorFactory plan = plans.take(key);
    if (plan != null) {
      return new Rows(RowSource.open(plan, context), () -> plans.keep(key, plan));
    }
    try (SqlCompiler compiler = engine.getSqlCompiler()) {
      return execute(compiler.compile(key.sql(), context), key);
    }
  }

  private Outcome execute(CompiledQuery query, Plans.Key key) throws SqlException {
    short type = query.getType();
    switch (type) {
      case CompiledQuery.SELECT, CompiledQuery.EXPLAIN, CompiledQuery.PSEUDO_SELECT -> {
        RecordCursorFactory factory = query.getRecordCursorFactory();
        if (factory == null) {
          return new Done(type, 0);
        }
        Runnable release =
            type == CompiledQuery.SELECT ? () -> plans.keep(key, factory) : factory::close;
        return new Rows(RowSource.open(factory, context), release);
      }
      case CompiledQuery.INSERT, CompiledQuery.INSERT_AS_SELECT -> {
        try (InsertOperation insert = query.popInsertOperation()) {
          return new Done(type, await(insert.execute(context)));
        }
      }
      case CompiledQuery.CREATE_TABLE,
          CompiledQuery.CREATE_TABLE_AS_SELECT,
          CompiledQuery.CREATE_MAT_VIEW,
          CompiledQuery.CREATE_VIEW,
          CompiledQuery.DROP -> {
        try (Operation operation = query.getOperation()) {
          await(operation.execute(context, writerEvents));
          return new Done(type, 0);
        }
      }
      case CompiledQuery.UPDATE, CompiledQuery.ALTER -> {
        long rows = await(query.execute(context, writerEvents, true));
        return new Done(type, type == CompiledQuery.UPDATE ? rows : 0);
      }
      case CompiledQuery.COPY_REMOTE ->
          throw Status.PARSE_ERROR.because("COPY FROM STDIN is not supported over QWP");
      default -> {
        return new Done(type, query.getAffectedRowsCount());
      }
    }
  }

  private static long await(OperationFuture future) throws SqlException {
    try (future) {
      future.await();
      return future.getAffectedRowsCount();
    }
  }

  private static Status statusOf(CairoException failure) {
    if (failure.isAuthorizationError()) {
      return Status.SECURITY_ERROR;
    }
    if (failure.isCancellation()) {
      return Status.CANCELLED;
    }
    return failure.isInterruption() || failure.isOutOfMemory()
        ? Status.LIMIT_EXCEEDED
        : Status.INTERNAL_ERROR;
  }

  /**
   * The engine's circuit breaker, adapted to watch a Netty connection instead of a file descriptor.
   */
  private static final class Breaker extends NetworkSqlExecutionCircuitBreaker {
    private static final long PROBE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final BooleanSupplier peerHasGone;
    private final Thread owner = Thread.currentThread();
    private long lastProbe;

    Breaker(CairoEngine engine, BooleanSupplier peerHasGone) {
      super(
          engine, engine.getConfiguration().getCircuitBreakerConfiguration(), MemoryTag.NATIVE_CB2);
      this.peerHasGone = peerHasGone;
    }

    @Override
    public void resetTimer() {
      super.resetTimer();
      lastProbe = System.nanoTime();
    }

    @Override
    protected boolean testConnection(long fd) {
      if (Thread.currentThread() != owner || System.nanoTime() - lastProbe < PROBE_NANOS) {
        return false;
      }
      lastProbe = System.nanoTime();
      return peerHasGone.getAsBoolean();
    }
  }
}
