function kernel = explain(varargin)
    if nargin == 1 && isfield(varargin{1}, 'Private')
        found = invoke__(warpArray(), 'explainKernel', varargin{1}.Private{1});
    elseif nargin == 2 && isfield(varargin{1}, 'Private')
        found = launch__(warpArray(), 'explainKernel', varargin{1}.Private{1}, varargin{2});
    else
        found = invoke__(warpArray(), 'explain', varargin{:});
    end
    if nargout > 0
        kernel = found;
    elseif isempty(found.Fused)
        fprintf('Nothing is pending: the array is already evaluated.\n');
    else
        fprintf('fused      %s\n', found.Fused);
        fprintf('registers  %d, with %d bytes spilled, %d of local and %d of shared memory\n', ...
                found.Registers, found.SpillBytes, found.LocalBytes, found.SharedBytes);
        fprintf('launch     %d blocks of %d, occupancy %.2f\n', found.Grid, found.Block, found.Occupancy);
        fprintf('source     %d lines, in the Source field of the result\n', nnz(found.Source == 10));
    end
end
