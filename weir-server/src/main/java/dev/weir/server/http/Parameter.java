package dev.weir.server.http;

/** A parameter of the HTTP API. The OpenAPI description is made from these. */
enum Parameter {
  ACCESS_TOKEN(
      "access_token", Type.TEXT, "The caller's token, unless it comes as a bearer header."),
  OWNER(
      "owner",
      Type.TEXT,
      "The user to act for. Only the administrator's token may name another than its own."),
  HOME(
      "defaultPathPrefix",
      Type.TEXT,
      "The owner's home. Only the administrator's token may choose it."),
  HOMES(
      "allPathPrefix",
      Type.TEXT,
      "A JSON object of owner to home, for the option owner. Only for the administrator's token."),
  SQL("sql", Type.TEXT, "The script."),
  JOB_NAME("jobName", Type.TEXT, "A name for listing and killing."),
  JOB_TYPE("jobType", Type.TEXT, "script, the default, sql or stream."),
  TIMEOUT(
      "timeout",
      Type.NUMBER,
      "The milliseconds after which the script is stopped; none by default."),
  IN_COPY(
      "sessionPerRequest",
      Type.FLAG,
      "Whether to run in a copy of the session that is then thrown away."),
  SKIP_INCLUDE("skipInclude", Type.FLAG, "Whether an include is an error."),
  OUTPUT_SIZE("outputSize", Type.NUMBER, "The most rows to return."),
  FETCH_TYPE("fetchType", Type.TEXT, "take, the default, or collect."),
  MAX_RESULT_SIZE(
      "maxResultSize", Type.NUMBER, "A further limit on the rows, with fetchType=collect."),
  INCLUDE_SCHEMA("includeSchema", Type.FLAG, "Whether the reply is an object of schema and data."),
  SILENCE("silence", Type.FLAG, "Whether to leave the last table uncomputed."),
  ONLY_CHECK("skipPhysicalJob", Type.FLAG, "Whether to check the script and run nothing."),
  EXECUTE_MODE("executeMode", Type.TEXT, "query, the default, analyze or autoSuggest."),
  ASYNC("async", Type.FLAG, "Whether to answer at once, and post the outcome to callback."),
  CALLBACK("callback", Type.TEXT, "The URL that is sent stat, res or msg, and jobInfo."),
  CALLBACK_HEADER("callbackHeader", Type.TEXT, "A JSON object of headers for the callback."),
  MAX_RETRIES(
      "maxRetries",
      Type.NUMBER,
      "How often to send the callback again if it is not answered with 200."),
  LINE("lineNum", Type.NUMBER, "The cursor's line, from 1, for autoSuggest."),
  COLUMN("columnNum", Type.NUMBER, "The characters before the cursor in that line."),
  SIZE("size", Type.NUMBER, "The most suggestions; 100 by default."),
  TABLE_META("includeTableMeta", Type.FLAG, "Whether a suggested table comes with its columns."),
  GROUP_ID("groupId", Type.TEXT, "A job's id."),
  PATHS("paths", Type.TEXT, "Files or folders, with commas between them."),
  FILE_TYPE("fileType", Type.TEXT, "raw, the default, or tar."),
  FILE_NAME("fileName", Type.TEXT, "The name to save the download under."),
  DATA("data", Type.TEXT, "A JSON array of inputs."),
  DATA_TYPE("dataType", Type.TEXT, "vector, the default, string or row."),
  PIPELINE("pipeline", Type.TEXT, "In place of sql: f,g means g(f(feature)) as feature."),
  VECTOR_TYPE("vecType", Type.TEXT, "dense, the default, or sparse: objects of index to value."),
  VECTOR_SIZE("vecSize", Type.NUMBER, "The length of sparse vectors."),
  NAME("name", Type.TEXT, "The script's name in errors."),
  MODE("mode", Type.TEXT, "run, the default, check or dryRun."),
  VARIABLES(
      "variables", Type.TEXT, "A JSON object of variables to define before the first statement."),
  NOW("now", Type.TEXT, "The date, or date and time, to run as."),
  CELLS("cells", Type.FLAG, "Whether each row comes as an array of texts, in place of an object."),
  CONVERSATION(
      "conversation",
      Type.TEXT,
      "Any name. A script sees the variables of those sent before it under the same one."),
  CURSOR("cursor", Type.NUMBER, "The characters before the cursor.");

  /** By the names that OpenAPI gives them. */
  enum Type {
    TEXT("string"),
    NUMBER("integer"),
    FLAG("boolean");

    final String inOpenApi;

    Type(String inOpenApi) {
      this.inOpenApi = inOpenApi;
    }
  }

  final String key;
  final Type type;
  final String description;

  Parameter(String key, Type type, String description) {
    this.key = key;
    this.type = type;
    this.description = description;
  }
}
