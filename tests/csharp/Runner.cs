// Runs each public static method of each class whose name ends in Tests, in the folder of their files.
using System;
using System.Linq;
using System.Reflection;
using Wits;

static class Runner
{
    static int Main()
    {
        const BindingFlags flags = BindingFlags.Public | BindingFlags.Static;
        MethodInfo[] tests = Assembly.GetExecutingAssembly().GetTypes().Where(type => type.Name.EndsWith("Tests"))
            .SelectMany(type => type.GetMethods(flags)).ToArray();
        int failures = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException failure)
            {
                Console.Error.WriteLine($"{test.DeclaringType}.{test.Name}: {failure.InnerException}");
                failures++;
            }
        }
        Console.WriteLine($"{tests.Length - failures} of {tests.Length} tests pass");
        return failures > 0 || tests.Length == 0 ? 1 : 0;
    }
}

static class Assert
{
    public static void That(bool truth, string what)
    {
        if (!truth)
            throw new Exception("it is not so that " + what);
    }

    public static void Equal<T>(T wanted, T got) => That(Equals(wanted, got), $"{got} is {wanted}");
    public static void Near(double wanted, double got, double slack) => That(Math.Abs(wanted - got) <= slack, $"{got} is near {wanted}");

    public static T Throws<T>(Action action, string words = "") where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            That(exception.Message.Contains(words), $"\"{exception.Message}\" says \"{words}\"");
            return exception;
        }
        throw new Exception("nothing threw " + typeof(T));
    }

    public static void Fails(Status status, string words, Action action) => Equal(status, Throws<WitsException>(action, words).Status);

    /// <summary>Runs the frame until arrays have grown and names are known, and then as often again.</summary>
    public static void NoGarbage(int frames, Action frame)
    {
        for (int i = 0; i < frames; i++)
            frame();
        long before = GC.GetAllocatedBytesForCurrentThread();
        GC.KeepAlive(new object());
        long start = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < frames; i++)
            frame();
        long made = GC.GetAllocatedBytesForCurrentThread() - start;
        That(start > before, "this runtime counts a single object");
        Equal(0, made);
    }
}
