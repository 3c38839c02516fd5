package dev.weir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.weir.engine.functions.compile.Language;
import java.io.IOException;

/** A user's class, whose source is a resource of this module. Weir and Spark run the same code. */
record UserFunction(String file, String className, String method) {
  static UserFunction aggregate(String file, String className) {
    return new UserFunction(file, className, "");
  }

  Language language() {
    return file.endsWith(".scala") ? Language.SCALA : Language.JAVA;
  }

  String source() throws IOException {
    return Resources.toString(Resources.getResource("functions/" + file), UTF_8);
  }

  /** Returns the statement that registers it as {@code f}. */
  String registration() throws IOException {
    return "register ScriptUDF.`` as f where lang='%s' and className='%s' %s and code='''%s''';"
        .formatted(
            language(),
            className,
            method.isEmpty() ? "" : "and methodName='" + method + "'",
            source());
  }
}
