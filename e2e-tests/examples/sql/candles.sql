-- Turns trades into one-minute candles. Start ./dev server, then run ./dev sql on this file.
SET 'execution.checkpointing.interval' = '1 s';
SET 'table.local-time-zone' = 'UTC';

-- Ten minutes of made-up trades, ten a second.
CREATE TABLE counter (n BIGINT) WITH (
  'connector' = 'datagen',
  'fields.n.kind' = 'sequence',
  'fields.n.start' = '0',
  'fields.n.end' = '5999'
);

CREATE TABLE trades (symbol STRING, price DOUBLE, amount DOUBLE, ts TIMESTAMP_LTZ(3)) WITH (
  'connector' = 'qwp',
  'url' = 'ws::addr=localhost:9000;',
  'sink.symbol-columns' = 'symbol'
);

INSERT INTO trades
SELECT IF(MOD(n, 2) = 0, 'BTC-USD', 'ETH-USD'),
       ROUND(100 + 10 * SIN(n / 500e0), 2),
       1 + MOD(n, 3),
       TO_TIMESTAMP_LTZ(1767603600000 + n * 100, 3)
FROM counter;

-- The primary key makes each change to a candle replace the one before.
CREATE TABLE candles (
  symbol STRING,
  minute_start TIMESTAMP(3),
  opening DOUBLE,
  high DOUBLE,
  low DOUBLE,
  closing DOUBLE,
  volume DOUBLE,
  PRIMARY KEY (symbol, minute_start) NOT ENFORCED
) WITH (
  'connector' = 'qwp',
  'url' = 'ws::addr=localhost:9000;',
  'sink.symbol-columns' = 'symbol'
);

-- One reader keeps the trades in time order, which FIRST_VALUE and LAST_VALUE rely on.
-- Add 'scan.mode' = 'continuous' to the hint, and the job goes on to follow new trades.
INSERT INTO candles
SELECT symbol, minute_start,
       FIRST_VALUE(price), MAX(price), MIN(price), LAST_VALUE(price), SUM(amount)
FROM (
  SELECT *, CAST(FLOOR(ts TO MINUTE) AS TIMESTAMP(3)) AS minute_start
  FROM trades /*+ OPTIONS('scan.parallelism' = '1') */
)
GROUP BY symbol, minute_start;

SELECT * FROM candles WHERE symbol = 'BTC-USD';
