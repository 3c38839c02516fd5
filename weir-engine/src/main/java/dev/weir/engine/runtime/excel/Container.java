package dev.weir.engine.runtime.excel;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.util.Map;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.crypt.Decryptor;
import org.apache.poi.poifs.crypt.EncryptionInfo;
import org.apache.poi.poifs.filesystem.FileMagic;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.usermodel.WorkbookFactory;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.jspecify.annotations.Nullable;

/** Opens the bytes of a workbook: a zip archive, an encrypted one, or the older binary format. */
public final class Container {
  public static final String PASSWORD = "workbookPassword";
  public static final String UNPACKED_LIMIT = "maxUnpackedMegabytes";

  private static final long LEAST_LIMIT_BYTES = 64L << 20;

  /** A real sheet packs to a twentieth, at best. */
  private static final int MOST_EXPANSION = 100;

  private final @Nullable String password;
  private final @Nullable String limit;

  /** Takes a statement's options, whose names must ignore letter case. */
  public Container(Map<String, String> options) {
    this.password = options.get(PASSWORD);
    this.limit = options.get(UNPACKED_LIMIT);
  }

  Book open(byte[] bytes) throws WorkbookException {
    try {
      if (FileMagic.valueOf(bytes) != FileMagic.OLE2) {
        return new XmlBook(archive(bytes));
      }
      try (POIFSFileSystem files = new POIFSFileSystem(new ByteArrayInputStream(bytes))) {
        return files.getRoot().hasEntry(Decryptor.DEFAULT_POIFS_ENTRY)
            ? new XmlBook(archive(decrypted(files)))
            : new BinaryBook((HSSFWorkbook) WorkbookFactory.create(files.getRoot(), password));
      }
    } catch (EncryptedDocumentException locked) {
      throw locked();
    } catch (IOException | RuntimeException failure) {
      throw WorkbookException.damaged(failure);
    }
  }

  /** Opens a workbook whole, in memory, so that it can be written again with more in it. */
  public XSSFWorkbook openToChange(byte[] bytes) throws WorkbookException {
    try {
      byte[] zip = bytes;
      if (FileMagic.valueOf(bytes) == FileMagic.OLE2) {
        try (POIFSFileSystem files = new POIFSFileSystem(new ByteArrayInputStream(bytes))) {
          if (!files.getRoot().hasEntry(Decryptor.DEFAULT_POIFS_ENTRY)) {
            throw new WorkbookException("it has the older .xls format", "Weir writes .xlsx only");
          }
          zip = decrypted(files);
        }
      }
      archive(zip).close();
      return new XSSFWorkbook(new ByteArrayInputStream(zip));
    } catch (IOException | RuntimeException failure) {
      throw WorkbookException.damaged(failure);
    }
  }

  private Archive archive(byte[] bytes) throws IOException {
    if (FileMagic.valueOf(bytes) != FileMagic.OOXML) {
      throw new WorkbookException(
          bytes.length == 0 ? "this file is empty" : "this is no workbook, whatever its name says",
          bytes.length == 0
              ? ""
              : "some programs export CSV or XML under a workbook's name; try 'load csv' or 'load xml'");
    }
    return new Archive(
        bytes,
        limit != null
            ? Long.parseLong(limit.strip()) << 20
            : Math.max(LEAST_LIMIT_BYTES, (long) MOST_EXPANSION * bytes.length));
  }

  private byte[] decrypted(POIFSFileSystem files) throws IOException {
    Decryptor decryptor = new EncryptionInfo(files).getDecryptor();
    try {
      // Excel itself uses the default for a workbook that is only protected against changes.
      if (!decryptor.verifyPassword(password != null ? password : Decryptor.DEFAULT_PASSWORD)) {
        throw locked();
      }
      try (InputStream plain = decryptor.getDataStream(files)) {
        return plain.readAllBytes();
      }
    } catch (GeneralSecurityException failure) {
      throw WorkbookException.damaged(failure);
    }
  }

  private WorkbookException locked() {
    return password == null
        ? new WorkbookException(
            "this workbook is encrypted", "the option " + PASSWORD + " opens it")
        : new WorkbookException("the option " + PASSWORD + " does not open this workbook", "");
  }
}
