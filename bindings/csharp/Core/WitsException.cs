using System;

namespace Wits
{
    /// <summary>A call failed, and left its object as it was. The message names the cause.</summary>
    public sealed unsafe class WitsException : Exception
    {
        public Status Status { get; }

        /// <summary>From 1, when the fault is in a document; otherwise 0.</summary>
        public int Line { get; }

        WitsException(Status status, Error* error) : base(error->Line > 0 ? $"line {error->Line}: {error->Message}" : error->Message)
        {
            Status = status;
            Line = (int)error->Line;
        }

        internal static void Check(Status status, Error* error)
        {
            if (status != Status.Ok)
                throw new WitsException(status, error);
        }

        /// <summary>For a query, to which "nothing there" is an answer.</summary>
        internal static bool Found(Status status, Error* error)
        {
            if (status != Status.NotFound)
                Check(status, error);
            return status == Status.Ok;
        }

        /// <summary>For reading a part that an actor may lack.</summary>
        internal static bool Has(Status status, Error* error)
        {
            if (status != Status.WrongState)
                Check(status, error);
            return status == Status.Ok;
        }
    }
}
