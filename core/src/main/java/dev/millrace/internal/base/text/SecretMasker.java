package dev.millrace.internal.base.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Masks passwords and other secrets in messages, by the patterns in which they are written. */
public final class SecretMasker {
    private static final String HIDDEN = "***";
    private static final String NAME = "(?i)(?:password|passwd|pwd|secret|token)\\w*";
    private static final Pattern LOGIN_WORD = Pattern.compile(NAME + "|jdbc");
    private static final Pattern OPTION = Pattern.compile(NAME + "=(\\{[^}]*}|[^&;]*)");
    /** As in {@code //user:password@host}, and Oracle's {@code thin:user/password@host}. A port starts neither. */
    private static final Pattern LOGIN =
            Pattern.compile("(?s)(?://[^:/?;@\\[]*:(?!\\d+[/;?,])|:(?!\\d+/)\\w+/(?!/))(.*)@");
    /** The rest of a word in a message, without any closing quote or punctuation. */
    private static final String REST = "\\S+?(?='?[.,:]?(?:\\s|$))";

    private static final Pattern URL_IN_MESSAGE = Pattern.compile("(?:jdbc:|postgres(?:ql)?://)" + REST);
    private static final Pattern OPTION_IN_MESSAGE = Pattern.compile("(?i)((?:password|pwd)=)" + REST);

    private static final Pattern SECRET_VARIABLE = Pattern.compile("(?i)pass|_pwd|secret|token|salt|(^|_)key$");

    /** Further names, which in the environment often hold no secret: PWD is the current folder. */
    private static final Pattern SECRET_PARAMETER = Pattern.compile("(?i)pwd|apikey|credential");

    private static final int MIN_SECRET_LENGTH = 4;
    private static final Set<String> REGISTERED = ConcurrentHashMap.newKeySet();

    private SecretMasker() {}

    /** Returns the value of an environment variable. If its name says that it is secret, no later message shows it. */
    public static String register(String variable, String value) {
        if (isSecret(variable, value)) {
            REGISTERED.addAll(List.of(value, value.replace("'", "''")));
        }
        return value;
    }

    /** Whether a named value looks like a secret, or holds the value of an environment variable that is named like one. */
    public static boolean looksSecret(String name, String value) {
        return SECRET_VARIABLE.matcher(name).find()
                || SECRET_PARAMETER.matcher(name).find()
                || !passwordsIn(value).isEmpty()
                || System.getenv().entrySet().stream()
                        .anyMatch(variable -> isSecret(variable.getKey(), variable.getValue())
                                && value.contains(variable.getValue()));
    }

    private static boolean isSecret(String variable, String value) {
        return isLongEnough(value) && SECRET_VARIABLE.matcher(variable).find();
    }

    /** Whether a value can be masked. A shorter one would match too many other words. */
    public static boolean isLongEnough(String value) {
        return value.length() >= MIN_SECRET_LENGTH;
    }

    /** Whether text mentions a password or a JDBC URL, and so must not be quoted in a message. */
    public static boolean mentionsLogin(String words) {
        return LOGIN_WORD.matcher(words).find();
    }

    /** The passwords in a URL. */
    public static List<String> passwordsIn(String url) {
        return Stream.concat(OPTION.matcher(url).results(), LOGIN.matcher(url).results())
                .map(found -> found.group(1))
                .toList();
    }

    /** A URL without its options and its password. */
    public static String withoutLogin(String url) {
        Matcher login = LOGIN.matcher(url);
        String hidden = login.find() ? masked(login, url) : url;
        return OPTION.matcher(hidden.replaceFirst("(?s)[?;].*", "")).replaceAll(HIDDEN);
    }

    /** After an equals sign, the at sign may be inside an option's value, so what follows it is hidden too. */
    private static String masked(MatchResult login, String url) {
        return url.substring(0, login.start(1))
                + HIDDEN
                + (login.group(1).contains("=") ? "" : url.substring(login.end(1)));
    }

    /** A message without these secrets. */
    public static String without(Collection<String> secrets, String message) {
        return secrets.stream()
                .filter(secret -> !secret.isEmpty())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .reduce(message, (rest, secret) -> rest.replace(secret, HIDDEN));
    }

    /** A message without what looks like a secret: a URL may be written where something else belongs, and be quoted. */
    public static String hide(String message) {
        String withoutLogins = URL_IN_MESSAGE
                .matcher(without(REGISTERED, message))
                .replaceAll(url -> Matcher.quoteReplacement(withoutLogin(url.group())));
        return OPTION_IN_MESSAGE.matcher(withoutLogins).replaceAll("$1" + HIDDEN);
    }
}
