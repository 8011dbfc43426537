package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.qwp.client.internal.Internal;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The API is every public type and member outside the internal packages that is not marked {@link
 * Internal}.
 */
class PublicApiTest {
  private static final Path LISTING = Path.of("api.txt");

  private static final List<Class<?>> OUTSIDE_INTERNAL =
      new ClassFileImporter()
          .importUrl(QwpSender.class.getProtectionDomain().getCodeSource().getLocation()).stream()
              .filter(type -> !type.getPackageName().matches(".*\\.(internal|shaded)\\b.*"))
              .<Class<?>>map(JavaClass::reflect)
              .sorted(Comparator.comparing(Class::getName))
              .toList();
  private static final List<Class<?>> API =
      OUTSIDE_INTERNAL.stream().filter(PublicApiTest::isApi).toList();

  @Test
  void theListingIsCurrent() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Class<?> type : API) {
      lines.add(type.getCanonicalName() + ": " + withoutPackages(header(type)));
      members(type).map(member -> "  " + withoutPackages(member)).sorted().forEach(lines::add);
    }
    if (Boolean.getBoolean("qwp.api.update")) {
      Files.writeString(LISTING, String.join("\n", lines) + "\n");
    }

    assertThat(LISTING)
        .as(
            "The public API has changed. If that is intended, run this test with -Dqwp.api.update=true and commit qwp-client/api.txt")
        .hasContent(String.join("\n", lines));
  }

  @Test
  void thereAreAtMostAHundredTopLevelTypes() {
    assertThat(OUTSIDE_INTERNAL)
        .filteredOn(
            type -> Modifier.isPublic(type.getModifiers()) && type.getEnclosingClass() == null)
        .hasSizeBetween(1, 100);
  }

  @Test
  void theApiExposesNothingButApi() {
    Set<String> names = API.stream().map(Class::getName).collect(Collectors.toSet());
    Pattern ours = Pattern.compile("io\\.qwp\\.[\\w.$]*\\w");
    Stream<String> signatures =
        API.stream()
            .flatMap(
                type ->
                    Stream.concat(Stream.of(header(type)), members(type))
                        .map(line -> type.getName() + ": " + line));

    assertThat(signatures)
        .as("signatures that name a type outside the API, and so need @Internal")
        .filteredOn(
            line -> !ours.matcher(line).results().allMatch(name -> names.contains(name.group())))
        .isEmpty();
  }

  @Test
  void theModuleExportsExactlyThePackagesOfTheApi() throws IOException {
    Stream<String> exported =
        Pattern.compile("exports (\\S+);")
            .matcher(Files.readString(Path.of("pom.xml")))
            .results()
            .map(export -> export.group(1));

    assertThat(exported).hasSameElementsAs(API.stream().map(Class::getPackageName).toList());
  }

  private static boolean isApi(Class<?> type) {
    return isApi(type, type.getModifiers())
        && (type.getEnclosingClass() == null || isApi(type.getEnclosingClass()));
  }

  private static boolean isApi(AnnotatedElement element, int modifiers) {
    return (Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers))
        && !element.isAnnotationPresent(Internal.class);
  }

  private static String header(Class<?> type) {
    String kind =
        type.isEnum()
            ? "enum"
            : type.isRecord()
                ? "record"
                : type.isInterface() ? "interface" : modifiers(type.getModifiers()) + "class";
    List<String> parents =
        Stream.concat(
                Stream.ofNullable(type.getGenericSuperclass()),
                Stream.of(type.getGenericInterfaces()))
            .map(Type::getTypeName)
            .filter(name -> !name.matches("java\\.lang\\.(Object|Record|Enum<.*)"))
            .toList();
    return parents.isEmpty() ? kind : kind + " extends " + String.join(", ", parents);
  }

  private static Stream<String> members(Class<?> type) {
    return Stream.<Member[]>of(
            type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
        .flatMap(Stream::of)
        .filter(
            member ->
                !member.isSynthetic() && isApi((AnnotatedElement) member, member.getModifiers()))
        .filter(member -> !isOfEveryValue(member))
        .map(PublicApiTest::signature);
  }

  private static boolean isOfEveryValue(Member member) {
    return member.getName().matches("equals|hashCode|toString")
        || (member.getDeclaringClass().isEnum() && member.getName().matches("values|valueOf"));
  }

  private static String signature(Member member) {
    if (member instanceof Field field) {
      return field.isEnumConstant()
          ? field.getName()
          : modifiers(field.getModifiers())
              + field.getName()
              + ": "
              + field.getGenericType().getTypeName();
    }
    if (member instanceof Method method) {
      return modifiers(method.getModifiers())
          + method.getName()
          + parameters(method.getGenericParameterTypes())
          + ": "
          + method.getGenericReturnType().getTypeName();
    }
    return "new" + parameters(((Constructor<?>) member).getGenericParameterTypes());
  }

  private static String parameters(Type[] types) {
    return Stream.of(types).map(Type::getTypeName).collect(Collectors.joining(", ", "(", ")"));
  }

  private static String modifiers(int modifiers) {
    String words =
        Modifier.toString(
            modifiers
                & (Modifier.PROTECTED | Modifier.STATIC | Modifier.ABSTRACT | Modifier.FINAL));
    return words.isEmpty() ? "" : words + " ";
  }

  private static String withoutPackages(String signature) {
    return signature.replaceAll("\\b([a-z]\\w*\\.)+", "").replace('$', '.');
  }
}
