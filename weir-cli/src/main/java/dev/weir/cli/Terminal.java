package dev.weir.cli;

import java.io.PrintWriter;
import java.io.Writer;

/** Standard output, which holds only the result, and standard error, which takes all else. */
record Terminal(Writer out, PrintWriter err) {}
