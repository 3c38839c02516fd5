package dev.weir.engine.excel;

import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.FileFormat;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.StagedSave;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Destination;
import dev.weir.engine.runtime.excel.Container;
import dev.weir.engine.runtime.excel.WorkbookException;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.util.Optional;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.apache.poi.poifs.crypt.EncryptionInfo;
import org.apache.poi.poifs.crypt.EncryptionMode;
import org.apache.poi.poifs.crypt.Encryptor;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.xssf.streaming.SXSSFWorkbook;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** Writes a table into a new workbook or a copy of the old one, and then swaps that in. */
final class WorkbookSave {
  private WorkbookSave() {}

  static void run(Workspace workspace, Invocation invocation, DataSink.Saving saving)
      throws IOException {
    Dataset<Row> table = Tables.whole(workspace, saving.table());
    Destination destination =
        invocation
            .locations()
            .destination(invocation.path(), FileFormat.hadoop(workspace, invocation));
    try (StagedSave save = new StagedSave(workspace, destination, invocation.caller())) {
      write(table, invocation, saving, destination, save);
    }
  }

  private static void write(
      Dataset<Row> table,
      Invocation invocation,
      DataSink.Saving saving,
      Destination destination,
      StagedSave save)
      throws IOException {
    Rendered path = invocation.path();
    boolean exists = destination.holdsAnything();
    if (exists && saving.mode() == SaveMode.Ignore) {
      return;
    }
    if (destination.isFolder()) {
      throw new ScriptException(
          path.position(), "'" + path + "' is a folder, and a workbook is one file");
    }
    if (exists && saving.mode() == SaveMode.ErrorIfExists) {
      throw new ScriptException(
          path.position(),
          "the path '" + path + "' already exists",
          "'save overwrite' replaces it, and 'save append' adds to it");
    }
    XSSFWorkbook base =
        exists && saving.mode() == SaveMode.Append
            ? existing(destination, invocation)
            : new XSSFWorkbook();
    int window =
        invocation
            .options()
            .find(ExcelSink.ROWS_IN_MEMORY)
            .orElse(SXSSFWorkbook.DEFAULT_WINDOW_SIZE);
    try (SXSSFWorkbook book = new SXSSFWorkbook(base, window)) {
      book.setZip64Mode(Zip64Mode.AsNeeded);
      new SheetWriter(book, invocation).write(table);
      try (OutputStream out = save.files().createSingleFile()) {
        Optional<Rendered> password = invocation.options().find(ExcelOptions.PASSWORD);
        if (password.isPresent()) {
          writeEncrypted(book, password.get().text(), out);
        } else {
          book.write(out);
        }
      }
      save.commit(save.files().planSingleFile());
    }
  }

  private static XSSFWorkbook existing(Destination destination, Invocation invocation)
      throws IOException {
    try (InputStream in = destination.open()) {
      return new Container(invocation.options().asText()).openToChange(in.readAllBytes());
    } catch (WorkbookException refused) {
      throw new ScriptException(
          invocation.path().position(),
          "cannot add to '%s': %s".formatted(invocation.path(), refused.getMessage()),
          refused.advice());
    }
  }

  private static void writeEncrypted(SXSSFWorkbook book, String password, OutputStream out)
      throws IOException {
    Encryptor encryptor = new EncryptionInfo(EncryptionMode.agile).getEncryptor();
    encryptor.confirmPassword(password);
    try (POIFSFileSystem files = new POIFSFileSystem()) {
      try (OutputStream plain = encryptor.getDataStream(files)) {
        book.write(plain);
      }
      files.writeFilesystem(out);
    } catch (GeneralSecurityException failure) {
      throw new IOException("cannot encrypt the workbook", failure);
    }
  }
}
