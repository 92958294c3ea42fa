using Wits.Interop;

namespace Wits
{
    /// <summary>A view of results, until their owner next fills them. <c>foreach</c> over it makes no garbage.</summary>
    public struct Items<T>
    {
        readonly T[] items;

        internal Items(T[] items, int count)
        {
            this.items = items;
            Count = count;
        }

        public int Count { get; }
        public T this[int index] => items[Buffers.Index(index, Count)];
        public Enumerator GetEnumerator() => new Enumerator(this);

        public struct Enumerator
        {
            readonly Items<T> view;
            int taken;

            internal Enumerator(Items<T> view)
            {
                this.view = view;
                taken = 0;
            }

            public T Current => view.items[taken - 1];
            public bool MoveNext() => taken++ < view.Count;
        }
    }
}
